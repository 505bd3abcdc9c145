import json
import random

import pytest
import tomlkit
import yaml

from stilltrue.errors import InvalidInputError
from stilltrue.freshness.keys.outline import KeyOutline

# Each is a file, then the same in another layout and order, with another `name` and a new key.
LAYOUTS = {
    "app.json": (
        '{"name": "shop", "server": {"max_retries": 3, "port": 8080}}',
        '// why\n{\n "server": {\n  "port": 8080, /* c */\n  "max_retries": 3,\n },\n'
        ' "name": "mall", "extra": 1\n}',
    ),
    "app.yml": (
        "name: shop\nserver: {max_retries: 3, port: 8080}\n",
        "# why\nserver:\n  port: 8080\n\n  'max_retries': 3 # c\nname: mall\nextra: 1\n",
    ),
    "app.toml": (
        'name = "shop"\nserver = {max_retries = 3, port = 8080}\n',
        "name = 'mall'\nextra = 1\n[server]\nport = 8080\n\"max_retries\" = 3 # c\n",
    ),
}
GO_MOD = (
    "module example.com/m\n\ngo 1.21\n\nrequire (\n\tgopkg.in/yaml.v3 v3.0.1\n\tx.io/y v1.0.0\n)\n"
)
PYPROJECT = '[project]\nname = "a"\ndependencies = [\n  "httpx>=0.27",\n  "rich",\n]\n'
PACKAGE = (
    '{"type": "module", "scripts": {"test": "ava", "build": "tsc"}, "engines": {"node": "18"}}'
)


@pytest.mark.parametrize("path", LAYOUTS)
@pytest.mark.parametrize("text", ["`max_retries` is 3.", "server.max_retries limits attempts."])
def test_a_finding_rests_on_the_key_that_it_names(repo, memory, status, path, text):
    repo.write({path: LAYOUTS[path][0]})
    repo.commit()
    id = memory.store(text, file_path=path)
    repo.write({path: LAYOUTS[path][1]})
    assert status(id) == "fresh"
    assert (memory.get(id)["symbols"], memory.get(id)["line"]) == (["server.max_retries"], 5)
    repo.edit(
        path, ": 3" if ": 3" in LAYOUTS[path][1] else "= 3", ": 4" if path != "app.toml" else "= 4"
    )
    assert status(id) == "stale: server.max_retries changed"
    assert memory.confirm(id)["status"] == "fresh"
    repo.write({path: "{ ]"})
    assert status(id) == f"stale: {path} can no longer be parsed"


@pytest.mark.parametrize(
    ("path", "contents", "text", "old", "new", "expected"),
    [
        ("go.mod", GO_MOD, "YAML is read by gopkg.in/yaml.v3.", "v1.0.0", "v1.1.0", "fresh"),
        ("go.mod", GO_MOD, "YAML is read by gopkg.in/yaml.v3.", "v3.0.1", "v3.0.1 // x", "fresh"),
        ("go.mod", GO_MOD, "YAML is read by gopkg.in/yaml.v3.", "gopkg.in", "go.dev", "stale"),
        ("go.mod", GO_MOD, "YAML is read by gopkg.in/yaml.v3.", "v3.0.1", "v3.0.2", "suspect"),
        ("a.yml", "dependencies: [a,\u2028\u2028 b]", "`b` is needed.", " b]", "]", "stale"),
        ("go.mod", GO_MOD, "It uses gopkg.in/yaml.v3.", "v3.0.1", "v3.0.1 // indirect", "stale"),
        ("go.mod", GO_MOD, "We need Go 1.21.", "1.21", "1.22", "stale"),
        ("pyproject.toml", PYPROJECT, "`httpx` is in the dependencies.", "rich", "typer", "fresh"),
        ("pyproject.toml", PYPROJECT, "We need `httpx` 0.27.", "0.27", "0.28", "stale"),
        ("pyproject.toml", PYPROJECT, "`httpx` fetches, rich prints.", "rich", "typer", "stale"),
        ("pyproject.toml", PYPROJECT, "`httpx`, not requests.", '"rich"', '"requests"', "stale"),
        ("pyproject.toml", PYPROJECT, "Dependencies: `httpx`, `rich`.", "[\n", '["a",', "stale"),
        ("package.json", PACKAGE, "It is ESM and needs node.", "module", "commonjs", "suspect"),
        ("package.json", PACKAGE, "It is ESM and needs node.", ", ", ",\n", "fresh"),
        ("package.json", PACKAGE, "It is ESM only, for Node 18.", "module", "commonjs", "suspect"),
        ("package.json", PACKAGE, "`npm test` runs ava.", '"ava"', '"jest"', "stale"),
        ("package.json", PACKAGE, "`test` is there, but no `lint`.", '"build"', '"lint"', "stale"),
        ("package.json", PACKAGE, "There is no `lint`.", '"build"', '"lint"', "stale"),
        ("package.json", PACKAGE, "`scripts` has only `test`.", '"build"', '"docs"', "stale"),
        ("a.yml", "x: &x {n: 1}\ny:\n  <<: *x\n", "`y.n` is 1.", "n: 1", "n: 2", "stale"),
        ("a.yml", "v: 3.10\n", "`v` is 3.10.", "3.10", "3.1", "stale"),
        ("a.yml", "a: {ttl: 5}\nb: {}\n", "Just a has a `ttl`, 5.", "{}", "{ttl: 5}", "suspect"),
        ("a.yml", "[{name: a, n: 1}, {}]", "`n` is 1 in a.", ", n: 1}, {", "}, {n: 1", "stale"),
    ],
)  # fmt: skip
def test_ways_of_naming_a_key(repo, memory, path, contents, text, old, new, expected):
    repo.write({path: contents})
    id = memory.store(text, file_path=path)
    repo.write({path: contents.replace(old, new, 1)})
    assert memory.get(id)["status"] == expected


def test_a_value_that_may_be_secret_has_no_hash_of_its_own(repo, memory, status, tmp_path):
    contents = "login: hunter2\nhost: a\n"
    repo.write({"app.yml": contents})
    id = memory.store("`login` is shared by all.", file_path="app.yml")
    memory.export_file(file := tmp_path / "out.jsonl")
    guess = KeyOutline("app.yml", "login: hunter2\n").keys["login"].fingerprint
    assert guess[:6] not in file.read_text()
    assert "hunter2" not in file.read_text()
    repo.write({"app.yml": f"# why\n{contents}"})
    assert status(id) == "fresh"
    repo.edit("app.yml", "host: a", "host: b")
    assert status(id).startswith("suspect: app.yml changed, and git has no earlier version")


def test_a_key_moves_with_its_file_but_not_by_itself(repo, memory, status):
    repo.write({"app.yml": "login: x\nhost: a\n"})
    id = memory.store("It is shared.", file_path="app.yml", symbols=["login"])
    repo.write({"conf/app.yml": "login: x\nhost: a\n", "app.yml": "host: a\n"})
    assert status(id) == "stale: login is gone from app.yml"
    with pytest.raises(InvalidInputError, match="no longer defines login"):
        memory.confirm(id)
    (repo.root / "app.yml").unlink()
    assert status(id) == "fresh: login moved from app.yml to conf/app.yml"


@pytest.mark.parametrize("path", LAYOUTS)
def test_a_byte_order_mark_and_windows_line_ends_change_nothing(repo, memory, status, path):
    repo.write({path: LAYOUTS[path][1]})
    id = memory.store("`max_retries` is 3.", file_path=path)
    (repo.root / path).write_bytes(
        LAYOUTS[path][1].replace("\n", "\r\n").encode("utf-8-sig") + b" "
    )
    assert status(id) == "fresh"


def test_aliases_that_multiply_are_refused():
    rows = [f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]" for n in range(12)]
    assert KeyOutline("a.yml", "\n".join(["k0: &k0 1", *rows])).has_errors


def test_the_fingerprints_of_keys_are_stored_data():
    hashes = {
        path: KeyOutline(path, it[0]).keys["server"].fingerprint for path, it in LAYOUTS.items()
    }
    assert hashes == {
        "app.json": "3b400fd7c0b6a790",
        "app.yml": "127fd939a5554d6d",
        "app.toml": "3b400fd7c0b6a790",
    }


@pytest.mark.parametrize("seed", range(20))
def test_any_layout_gives_the_same_keys_on_their_own_lines(seed):
    chance = random.Random(seed)

    def table(depth):
        values = [1, True, "a b", "é#", ["x", "y"]]
        names = chance.sample(["aa", "bb", "c-c", "d d"], chance.randint(1, 4))
        return {
            n: table(depth - 1) if depth and chance.random() < 0.5 else chance.choice(values)
            for n in names
        }

    data = table(2)
    for path, one, other in [
        ("a.json", json.dumps(data, indent=1), json.dumps(data, sort_keys=True)),
        ("a.yml", yaml.dump(data, sort_keys=False), yaml.dump(data, default_flow_style=True)),
        ("a.toml", tomlkit.dumps(data), tomlkit.dumps(data, sort_keys=True)),
    ]:
        keys, same = KeyOutline(path, one).keys, KeyOutline(path, other).keys
        assert keys.keys() == same.keys() >= data.keys()
        for name, key in keys.items():
            assert key.fingerprint == same[name].fingerprint
            assert key.short_name in key.lines[0]
