import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.merging.conflicts import Edited
from memhooks_engine.core.merging.documents import Versions
from memhooks_engine.core.merging.lines import MarkerStyle
from memhooks_engine.hooks.merging.rules import merge_file
from memhooks_engine.hooks.reading import generated
from tests.support.repository import cues, hook_text

RETRY = "query: Why do we retry uploads?\n    priority: 0.5"
NEW_A, NEW_B = "query: A?\n    priority: 0.9", "query: B?\n    priority: 0.9"


def merged(*texts, name="MEMHOOKS.md", **style):
    return merge_file(name, Versions(*texts)).marked(MarkerStyle(**style))


def merged_yaml(*yamls, **style):
    return merged(*map(hook_text, yamls), **style)


CLEAN = {
    "both add": (cues(RETRY), cues(RETRY, NEW_A), cues(RETRY, NEW_B), cues(RETRY, NEW_A, NEW_B)),
    "both start the list": ("", cues("A?"), cues("B?"), cues("A?", "B?")),
    "one empties the list": (cues("A?"), "", cues("A?", "B?"), cues("B?")),
    "one cue, other fields": (
        cues("A?"),
        cues(NEW_A),
        cues("query: A?\n    tags: [t]"),
        cues(NEW_A + "\n    tags: [t]"),
    ),
    "one rewords, the other adds": (
        cues(RETRY),
        cues(RETRY.replace("uploads", "failed uploads")),
        cues(RETRY, "B?"),
        cues(RETRY.replace("uploads", "failed uploads"), "B?"),
    ),
    "both delete": (cues("A?", "B?", "C?"), cues("B?", "C?"), cues("C?"), cues("C?")),
    "both add for some roles": (
        "",
        cues("{query: A?, when: {roles: [a]}}"),
        cues("{query: A?, when: {roles: [b]}}"),
        cues("{query: A?, when: {roles: [a, b]}}"),
    ),
    "items by name": (
        "entities: [Cart, {name: Gateway}]\n",
        "entities: [Cart, {name: Gateway, type: PART}]\n",
        "entities: [{name: Gateway, salience: 0.5}]\n",
        "entities: [{name: Gateway, type: PART, salience: 0.5}]\n",
    ),
    "backends by key": (
        "backends:\n  p:\n    a: 1\n    b: 1\n",
        "backends:\n  p:\n    a: 2\n    b: 1\n",
        "backends:\n  p:\n    a: 1\n    b: 2\n",
        "backends:\n  p:\n    a: 2\n    b: 2\n",
    ),
    "flow": (
        "tags: [a, b]\n",
        "tags: [a, b, c] # mine\n",
        "tags: [b, d]\n",
        "tags: [b, c, d] # mine\n",
    ),
    "comments": (
        cues(RETRY),
        cues(RETRY + " # was 0.9") + "  # mine\n  - A?\n",
        "# on top\n" + cues(RETRY.replace("0.5", "0.6")) + "  # theirs\n  - 'B?' # why\n",
        "# on top\n"
        + cues(RETRY.replace("0.5", "0.6  # was 0.9"))
        + "  # mine\n  - A?\n  # theirs\n  - 'B?' # why\n",
    ),
    "other indentation": (
        cues("Z?"),
        cues("Z?", NEW_A),
        "recall_queries:\n- Z?\n- query: B?\n  priority: 0.9\n",
        cues("Z?", NEW_A, NEW_B),
    ),
    "rearranged": (
        cues("A?", "B?"),
        cues("A?", "B?", "C?"),
        cues("B?", "A?"),
        cues("B?", "A?", "C?"),
    ),
    "alias": (
        "tags: &t [a]\nexclude: *t\n",
        "tags: &t [a]\nexclude: *t\nscope: s\n",
        "tags: &t [a]\nexclude: *t\ninherits: false\n",
        "tags: &t [a]\nexclude: *t\nscope: s\ninherits: false\n",
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CLEAN)
def test_changes_to_different_parts_are_all_kept(case, newline):
    *texts, expected = (hook_text(yaml).replace("\n", newline) for yaml in CLEAN[case])
    assert merged(*texts) == expected


def test_markers_stand_around_the_one_field():
    sides = cues(RETRY), cues(RETRY[:-1] + "6", "A?"), cues(RETRY[:-1] + "7", "B?")
    assert merged_yaml(*sides, size=9, shows_base=True) == hook_text(
        "recall_queries:\n  - query: Why do we retry uploads?\n"
        "<<<<<<<<< ours\n    priority: 0.6\n||||||||| base\n    priority: 0.5\n"
        "=========\n    priority: 0.7\n>>>>>>>>> theirs\n  - A?\n  - B?\n"
    )


def test_an_edit_against_a_deletion_marks_the_whole_cue():
    sides = cues(NEW_A, "B?", "C?"), cues(NEW_A, "C?"), cues(NEW_A, NEW_B, "C?")
    marked = f"<<<<<<< ours\n=======\n  - {NEW_B}\n>>>>>>> theirs\n  - C?\n"
    assert merged_yaml(*sides) == hook_text(cues(NEW_A) + marked)


@pytest.mark.parametrize(
    "sides",
    [
        [cues(text) for text in ("Why retry?", "Why retry twice?", "Why retry at all?")],
        [cues(text) for text in ("Why retry?", "Who owns it?", "Is backoff capped?")],
        [cues("Why retry?", "Z?"), cues("Why do we retry?", "Z?"), cues("Z?")],
        ["", cues(NEW_A), cues(NEW_A[:-1] + "1")],
        [cues(f"{{query: Q, when: {{roles: {roles}}}}}") for roles in ("[a, b]", "[a]", "[b]")],
        [f"backends: {{p: {{order: {order}}}}}\n" for order in ("[a]", "[a, b]", "[c, a]")],
        ["sensitivity: private\n", "", "sensitivity: public\n"],
        [cues(RETRY), cues(RETRY.replace("uploads", "failed uploads")), cues(RETRY + "1")],
        [cues(RETRY), cues("Why do we store times in UTC?"), cues(RETRY + "1")],
        [cues("Z?", "Why retry?"), cues("Z?", "Is backoff capped?"), cues("Z?")],
        [cues("{query: A?, tags: [t]}"), cues("B?"), cues("{query: B?, tags: [t]}")],
        ["", cues("A?"), cues("{query: A?, when: {roles: [a]}}")],
        [cues(f"{{query: Q, when: {{roles: {roles}}}}}") for roles in ("[a]", "[]", "[a, b]")],
        [f"entities: [{each}]\n" for each in ("Cart", "Carts", "{name: Cart, type: PART}")],
        [f"resources: [{each}]\n" for each in ("a.py, z.py", "b.py, z.py", "z.py")],
    ],
)
def test_what_both_changed_is_one_conflict(sides):
    base, ours, theirs = map(hook_text, sides)
    for versions in (Versions(base, ours, theirs), Versions(base, theirs, ours)):
        assert len(merge_file("MEMHOOKS.md", versions).open) == 1


@pytest.mark.parametrize("added", [1, 9])
def test_the_oldest_anchors_go_whichever_side_is_ours(added):
    def text(names):
        return hook_text(cues(str(generated.new_cue(".", names[-12:]))))

    def anchors(*sides):
        cue = parse_document(merged(*map(text, sides))).root.to_value()["recall_queries"][0]
        return {item["name"] for item in cue["resources"]}

    old = [f"old{n}" for n in range(12)]
    ours, theirs = ([f"{side}{n}" for n in range(added)] for side in "ab")
    expected = {*old[2 * added :], *ours[-6:], *theirs[-6:]}
    assert anchors(old, old + ours, old + theirs) == expected
    assert anchors(old, old + theirs, old + ours) == expected


@pytest.mark.parametrize("broken", [("v2", "v1"), ("scope: a", "scope: [a")])
def test_a_broken_or_legacy_side_is_merged_by_lines(broken):
    base = hook_text("scope: a\n" + cues("Z?"))
    ours, theirs = (base.replace("Z?\n", f"Z?\n  - {cue}\n") for cue in ("A?", "B?"))
    marked = "Z?\n<<<<<<< ours\n  - A?\n=======\n  - B?\n>>>>>>> theirs\n"
    assert merged(base, ours, theirs.replace(*broken)) == base.replace("Z?\n", marked).replace(
        *broken
    )


def test_guidance_merges_by_lines():
    bodies = "a\nb\n=======\nc\n", "A\nb\n=======\nc\n", "a\nb\n=======\nC\n"
    assert merged(*(hook_text("", body) for body in bodies)) == hook_text("", "A\nb\n=======\nC\n")


def test_dismissals_are_a_set():
    assert merged("a\nb\n", "b\nc\nd\n", "a\nb\nd\ne", name=".memhooks-dismissed") == "b\nc\nd\ne\n"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("ours", cues("Why do we retry failed uploads?", "Z?")),
        ("theirs", cues(RETRY + "1", "Z?")),
        ("base", cues(RETRY, "Z?")),
        ("both", cues("Why do we retry failed uploads?", RETRY + "1", "Z?")),
        (Edited("query: Typed?\npriority: 0.2"), cues("query: Typed?\n    priority: 0.2", "Z?")),
        (Edited(""), cues("Z?")),
    ],
)
def test_a_rewording_is_shown_beside_an_edit_and_settled_by_the_answer(answer, expected):
    firsts = RETRY, "Why do we retry failed uploads?", RETRY + "1"
    versions = Versions(*(hook_text(cues(cue, "Z?")) for cue in firsts))
    [item] = merge_file("MEMHOOKS.md", versions).open
    assert item.where == "cue `Why do we retry uploads?`" and "failed" in item.ours
    settled = merge_file("MEMHOOKS.md", versions, {item: answer})
    assert not settled.open
    values = (parse_document(text).root.to_value() for text in (settled.text, hook_text(expected)))
    assert next(values) == next(values)


def test_a_typed_answer_that_adds_an_error_is_refused():
    versions = Versions(*(hook_text(cues(RETRY + digit)) for digit in "123"))
    [item] = merge_file("MEMHOOKS.md", versions).open
    with pytest.raises(EditError, match="MH004"):
        merge_file("MEMHOOKS.md", versions, {item: Edited("7")})


def test_a_clean_merge_that_would_add_an_error_is_a_conflict():
    base = hook_text(cues("A?", "B?", "C?")).replace("v2", "v1")
    legacy = base.replace("C?\n", "C?\n  - query: D?\n    memory_types: [experience]\n")
    migrated = base.replace("v1", "v2")
    for sides in ((legacy, migrated), (migrated, legacy)):
        merge = merge_file("MEMHOOKS.md", Versions(base, *sides))
        assert "MH017" in str(*merge.open)
        assert (merge.text, merge.taking("theirs")) == sides


def test_the_same_line_of_guidance_changed_in_two_ways_is_marked_alone():
    sides = (hook_text(cues("A?"), f"First.\n\n{word}\n") for word in ("old", "mine", "other"))
    marked = "First.\n\n<<<<<<< ours\nmine\n=======\nother\n>>>>>>> theirs\n"
    assert merged(*sides) == hook_text(cues("A?"), marked)


FOR_A, FOR_B = "{query: Who?, when: {roles: [a]}}", "{query: Who?, when: {roles: [b]}}"
URGENT_A, URGENT_B = (cue.replace("Who?", "Who?, priority: 0.9") for cue in (FOR_A, FOR_B))
FIRM, FRUIT = "{name: Apple, type: ORG}", "{name: Apple, type: FOOD}"


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        (cues(FOR_A, FOR_B), cues(FOR_B), cues(URGENT_A, FOR_B)),
        (cues(FOR_A, FOR_B), cues(URGENT_B), cues(URGENT_A, FOR_B)),
        (cues(FOR_A, FOR_B), cues(URGENT_B), cues(FOR_A)),
        (
            f"entities: [{FIRM}, {FRUIT}]\n",
            f"entities: [{FRUIT}]\n",
            f"entities: [{{name: Apple, type: ORG, salience: 0.9}}, {FRUIT}]\n",
        ),
    ],
)
def test_an_edit_of_a_deleted_entry_never_lands_on_its_namesake(base, ours, theirs):
    for sides in (ours, theirs), (theirs, ours):
        assert merge_file("", Versions(*map(hook_text, (base, *sides)))).open


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "wanted"),
    [
        ([FOR_A, FOR_B], [FOR_B], [FOR_A, URGENT_B], [URGENT_B]),
        ([FOR_A, FOR_B], [FOR_B, FOR_A], [URGENT_A, FOR_B], [FOR_B, URGENT_A]),
        ([FOR_B], [FOR_A, FOR_B], [URGENT_B], [FOR_A, URGENT_B]),
        (
            [FOR_A, FOR_B, "X?"],
            [URGENT_A, URGENT_B, "X?"],
            [FOR_A, FOR_B, "X?", "Y?"],
            [URGENT_A, URGENT_B, "X?", "Y?"],
        ),
        ([], [FOR_A, FOR_B], [FOR_B], [FOR_A, FOR_B]),
    ],
)
def test_an_edit_stays_with_its_own_entry_among_namesakes(base, ours, theirs, wanted):
    for sides in (ours, theirs), (theirs, ours):
        yamls = (cues(*side) if side else "" for side in (base, *sides))
        assert merged_yaml(*yamls) == hook_text(cues(*wanted))


def test_an_error_that_broken_yaml_was_hiding_does_not_refuse_a_choice():
    base = hook_text("scope: a\ntags: [t]\n" + cues("query: A?"))
    ours = hook_text("scope: [b\ntags: [t]\n" + cues("quer: A?"))
    versions = Versions(base, ours, base.replace("scope: a", "scope: c"))
    (conflict,) = merge_file("", versions).open
    result = merge_file("", versions, {conflict: "theirs"})
    assert (result.open, result.text) == ([], ours.replace("[b", "c"))
