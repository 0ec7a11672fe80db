import json
import os
import shutil
from pathlib import Path

import pytest

from memhooks_engine.memories.migration.upgrade import upgrade
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.targets import TargetNames, Targets
from tests.support.memories import OTHER_ID, memory_text

URN = f"urn:mif:{OTHER_ID}"
NAMES = TargetNames(
    "/m.memory.md", lambda: Targets([Memory("/other.memory.md", (), OTHER_ID, title="Other [1]")])
)
USES, LINE = f"relationships:\n  - type: uses\n    target: {URN}\n", f"- uses [Other (1)]({URN})\n"
SECTION = "\n## Relationships\n\n"

CASES = {
    "values keep their spelling": (
        ("last_accessed: 2026-01-01T00:00:00.120Z\nconfidence: 0.90  # sure\nx: True\ntemporal: {valid_until: ~}\n",),
        ("x: True\ntemporal: {validUntil: ~, lastAccessed: 2026-01-01T00:00:00.120Z}\nprovenance:\n  # sure\n  confidence: 0.90\n",),
    ),
    "keys move two levels down": (
        ("strength: 1.0\nhalf_life: P7D\n",),
        ("temporal:\n  decay:\n    strength: 1.0\n    halfLife: P7D\n",),
    ),
    "a legacy source type is renamed and mapped": (
        ("provenance:\n  source_type: inferred\n",),
        ("provenance:\n  sourceType: agent_inferred\n",),
    ),
    "a citation": (
        ("citations:\n- type: blog\n  role: supports\n",),
        ("citations:\n- '@type': Citation\n  citationType: blog\n  citationRole: supports\n",),
    ),
    "a relationship gains its mirror before the next heading": (
        (f"relationships:\n  - type: USES\n    target: {{'@id': {OTHER_ID}}}\n    label: Why\n", "## Relationships\n## Next\n"),
        (USES + "    metadata:\n      label: Why\n", f"## Relationships\n\n{LINE}\n## Next\n"),
    ),
    "a body without a final line end": ((USES, "Body"), (USES, f"Body\n{SECTION}{LINE}")),
    "a slug and its wiki mirror stay one relationship": (
        (USES.replace(URN, "other"), f"{SECTION}- uses [[other]] - because\n"),
        (USES, SECTION + LINE.replace("\n", " - because\n")),
    ),
    "code is left alone": (
        ("", f"{SECTION}```\n- uses [[other]]\n```\n- uses [[other]]\n"),
        (USES, f"{SECTION}```\n- uses [[other]]\n```\n{LINE}"),
    ),
}  # fmt: skip


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_upgrade(before, after, newline):
    before, after = (memory_text(*parts).replace("\n", newline) for parts in (before, after))
    assert upgrade(before, NAMES, {}).text == after
    assert upgrade(after, NAMES, {}).text is None


def migrate(repo, *arguments):
    return repo.run(*arguments, program="mnemonic-migrate-mif")


def test_the_awkward_files_migrate_once_and_undo_to_the_byte(repo):
    shutil.copytree(Path(__file__).parent.with_name("edge"), repo.path / "store")
    before = repo.snapshot()
    report = json.loads(migrate(repo, "store", "--json").stdout)
    assert (report["scanned"], report["changed"], report["errors"], repo.snapshot()) == (
        52,
        11,
        8,
        before,
    )
    assert migrate(repo, "store", "--apply").returncode == 1
    assert json.loads(migrate(repo, "store", "--json").stdout)["changed"] == 0
    assert not list(repo.path.glob("**/*.lock"))
    repo.run("undo", "store")
    assert repo.snapshot() == before


def test_the_text_report_and_backups(repo):
    path = repo.write(
        "m.memory.md", memory_text("code_refs: []\nprovenance: {sourceType: conversation}\n")
    )
    original = path.read_bytes()
    path.chmod(0o640)
    os.utime(path, (1000, 1000))
    assert migrate(repo, "m.memory.md", "nope", "--apply").stdout.split("\n") == [
        *("mnemonic-migrate-mif: APPLY", "Scanned 1 memory file(s) under: m.memory.md, nope", ""),
        *("m.memory.md", "  ~ code_refs -> codeRefs"),
        "  ! provenance.sourceType 'conversation' is not a MIF 1.4.2 value; left as-is",
        *("skipped: nope: not found", "", "Rewrote 1 file(s); 0 error(s)."),
        *("Originals saved alongside as *.pre-mif-1.4.1.bak.", ""),
    ]
    backup = repo.path / "m.memory.md.pre-mif-1.4.1.bak"
    assert (backup.stat().st_mtime, backup.stat().st_mode & 0o777) == (1000, 0o640)
    repo.write("m.memory.md", memory_text("confidence: 1\n"))
    migrate(repo, ".", "--apply")
    assert backup.read_bytes() == original
    assert migrate(repo, ".", "--no-backup").returncode == 2


def test_a_file_that_cannot_be_written_does_not_stop_the_others(repo):
    for name in "ab":
        repo.write(f"{name}.memory.md", memory_text("code_refs: []\n"))
    (repo.path / "a.memory.md").chmod(0o444)
    done = migrate(repo, ".", "--apply", "--no-backup")
    assert done.returncode == 1 and "ERROR: write failed, file left unchanged" in done.stdout
    assert [b"codeRefs" in text for _, text in sorted(repo.snapshot().items())] == [False, True]
