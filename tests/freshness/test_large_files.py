"""Generated code: very deep nesting, and very many renames at once."""

import random

import pytest

from stilltrue.freshness.relocating.renames import RenameIndex, identical_siblings
from stilltrue.freshness.stored.anchor import Anchor
from stilltrue.languages.reading import outline_of

DEPTH = 1200
NESTED = {
    "targets.py": "[" * DEPTH + "name" + "]" * DEPTH + " = 1\n",
    "calls.py": "def run():\n    return " + "f(" * DEPTH + "1" + ")" * DEPTH,
    "pattern.ts": "const " + "[" * DEPTH + "name" + "]" * DEPTH + " = 1\n",
    "namespaces.ts": "namespace A {" * DEPTH + "const x = 1" + "}" * DEPTH,
    "blocks.go": "package a\nfunc run() " + "{" * DEPTH + "x(1)" + "}" * DEPTH,
}


@pytest.mark.parametrize("path", NESTED)
def test_an_edit_deep_inside_is_noticed(memory, repo, status, path):
    repo.write({path: NESTED[path]})
    id = memory.store("It is generated.", file_path=path)
    assert status(id) == "fresh"
    repo.edit(path, "1", "2")
    assert status(id).startswith("suspect")


def test_the_index_of_renames_finds_what_trying_every_definition_does():
    rng, names, matches = random.Random(0), "abcdef", 0

    def random_outline():
        bodies = (f"def {name}(): {rng.choice(names)}({rng.choice('ab1')})\n" for name in names)
        return outline_of("a.py", "".join(bodies))

    for _ in range(200):
        then, now = random_outline(), random_outline()
        index = RenameIndex(now)
        for old in then.definitions.values():
            anchor = Anchor("a.py", "function", old.name, old.fingerprint, old.extent)
            old.outline = now  # so that its siblings are today's definitions
            expected = identical_siblings(anchor, old)
            assert [each.name for each in index.renames_of(anchor)] == expected
            matches += len(expected)
    assert matches > 50
