import json
import random
import re

import pytest

from memhooks_engine.agents.setup.json_file import JsonFile

GAPS = ["", " ", "\n", "\r\n\t", " /* c, ] */ ", ' // c" }\n']


@pytest.mark.parametrize("seed", range(5))
def test_an_edit_changes_its_member_alone_and_keeps_every_comment(seed):
    chance = random.Random(seed)
    for _ in range(60):
        items = chance.sample([1, "a, //b", None, -2.5, '"]', True], chance.randint(1, 4))
        tokens = ["{", '"list"', ":", "["]
        tokens += [token for item in items for token in (json.dumps(item), ",")][:-1]
        text = "".join(token + chance.choice(GAPS) for token in (*tokens, "]", "}"))
        file = JsonFile("settings.json", text, allows_comments=True)
        for _ in range(4):
            if items and chance.random() < 0.6:
                del items[index := chance.randrange(len(items))]
                file.remove(("list", index))
            else:
                items.append({"new": [1]})
                file.add(("list",), items[-1])
            assert file.value == {"list": items}, text
            assert re.findall(r"/[/*] c.", file.text) == re.findall(r"/[/*] c.", text)
