"""Imports in TypeScript and JavaScript: finding them, and the files that they mean."""

import json
import random

import pytest

from stilltrue.languages.imports import MENTIONED
from stilltrue.languages.typescript.scanner import scan
from tests.import_graph.building import graph_of, imported_by

# Each with the names that it takes, and whether it is type-only and whether run on demand.
STATEMENTS = {
    'import "./b.js"': ((), False, False),
    "import d, { x as y, type T } from './b'": (("d", "x", "T"), False, False),
    'import * as all from "./b"': (("*",), False, False),
    'import{x}from"./b"': (("x",), False, False),
    'import {\n  x, // from "./no"\n  from,\n} from "./b"': (("x", "from"), False, False),
    'import type { T } from "./b"': (("T",), True, False),
    'import { type T } from "./b"': (("T",), True, False),
    'import type from "./b"': (("type",), False, False),
    'import x from "./b" with { type: "module" }': (("x",), False, False),
    'import x = require("./b")': ((), False, False),
    'export * from "./b"': (("*",), False, False),
    'export type { T } from "./b"': (("T",), True, False),
    'const { x, y: z } = require("./b")': (("x", "y"), False, False),
    'function f() {\n  return require("./b")\n}': ((), False, True),
    'const b = await import(/* chunk */ "./b")': ((), False, True),
    "const b = `${await import(`./b`)}`": ((), False, True),
    'type B = typeof import("./b")': ((), True, False),
}
NOISE = [
    '// import "./no"',
    '/* it\'s\nimport "./no" */',
    "x = 'require(\"./no\")'",
    'x = `\nimport "./no"\n${`${{ a: "`" }.a}`}`',
    "x = /['\"`]/.test(y)",
    "x = /[/*]/",
    "x = a / b / c",
    "x = (a + b) / 2 + '/'",
    "x = y! / 2 + `/`",
    'x = "\\\\"',
    "x = <p>Don't</p>",
    'x = <code>import no from "./no"</code>',
    "x = <a href={`/${y}`} />",
    'loader.require("./no")',
    'reimport("./no")',
    "x = import.meta.url",
    "export { x }",
    "export const from = './no'",
]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_each_form_of_import(statement):
    (edge,) = graph_of({"a.ts": statement}, "b.ts no.ts").edges("a.ts")
    assert (edge.imported, edge.kind) == ("b.ts", "import")
    assert (edge.names, edge.type_only, edge.lazy) == STATEMENTS[statement]


@pytest.mark.parametrize("seed", range(4))
def test_random_programs(seed):
    rng = random.Random(seed)
    for _ in range(300):
        pieces = [rng.choice(rng.choice([[*STATEMENTS], NOISE])) for _ in range(10)]
        source = "".join(
            piece.replace("./b", f"./{n}") + rng.choice(["\n", ";\n"])
            for n, piece in enumerate(pieces)
        )
        found = [module for module, *_, flags in scan("a.tsx", source) if not flags & MENTIONED]
        expected = [f"./{n}" for n, piece in enumerate(pieces) if piece in STATEMENTS]
        assert [module.removesuffix(".js") for module in found] == expected, source


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./b", "b.js b.ts", "b.ts"),
        ("./b", "b.ts b/index.ts", "b.ts"),
        ("./b/", "b.ts b/index.ts", "b/index.ts"),
        (".", "index.jsx", "index.jsx"),
        ("./b.mjs", "b.mts", "b.mts"),
        ("./b.jsx", "b.ts", "b.ts"),
        ("./b.service", "b.service.ts", "b.service.ts"),
        ("./b.css?inline", "b.css", "b.css"),
        ("./b", "b.json", "b.json"),
        ("./dist/b.js", "src/b.ts", "src/b.ts"),
        ("./lib", "src/index.ts", "src/index.ts"),
        ("@/b", "src/b.vue", "src/b.vue"),
        ("$lib/b", "src/lib/b.js", "src/lib/b.js"),
        ("/logo.svg", "public/logo.svg", "public/logo.svg"),
        ("react", "react.ts", ""),
        ("../b", "b.ts", ""),
    ],
)
def test_specifiers_that_need_no_configuration(specifier, files, expected):
    assert imported_by("a.ts", f'import "{specifier}"', files) == expected


def test_paths_through_extends_with_comments_and_no_base_url():
    configs = {
        "app/tsconfig.json": '\ufeff{ "extends": "../config/base", /* "paths": {} */ }',
        "config/base.json": '{ // shared\n "compilerOptions": { "paths": { "@/*": ["../*"], } } }',
    }
    assert imported_by("app/a.js", 'import "@/b"', "b/index.ts", configs) == "b/index.ts"


def test_the_longest_pattern_wins_and_base_url_is_the_last_resort():
    paths = {"@/*": ["wide/*"], "@/ui/*": ["gone/*", "ui/*"]}
    config = json.dumps({"compilerOptions": {"baseUrl": "src", "paths": paths}})
    files, source = "src/wide/ui/b.ts src/ui/b.ts src/c.ts", 'import "@/ui/b"; import "c"'
    assert imported_by("a.ts", source, files, {"jsconfig.json": config}) == "src/c.ts src/ui/b.ts"


@pytest.mark.parametrize(
    "config",
    ["", "{", "[]", '{"extends": "./tsconfig.json"}', '{"compilerOptions": {"paths": [1]}}'],
)
def test_a_broken_configuration_hides_no_relative_import(config):
    configs = {"tsconfig.json": config, "package.json": config}
    assert imported_by("a.ts", 'import "@/c"; import "./b"', "b.ts", configs) == "b.ts"


def test_a_configuration_that_is_not_json_is_named():
    graph = graph_of({"tsconfig.json": "{", "ui/tsconfig.json": "// empty", "a.ts": "import 'b'"})
    assert graph.stats()["skipped_files"] == {"tsconfig.json": "not valid JSON"}
    assert "tsconfig.json (not valid JSON) could not be read" in graph.format_impact("a.ts")


@pytest.mark.parametrize(
    ("specifier", "manifest", "expected"),
    [
        ("@org/lib/x", {"exports": {"./x": "./src/y.ts"}}, "y"),
        ("@org/lib/x", {"exports": {"./*": {"import": "./dist/esm/*.mjs"}}}, "x"),
        ("@org/lib", {"exports": {"types": "./dist/y.d.ts"}}, "y"),
        ("@org/lib", {"main": "lib/index.js"}, "index"),
        ("@org/lib/src/x", {}, "x"),
    ],
)
def test_a_workspace_package_leads_to_its_source(specifier, manifest, expected):
    manifests = {"lib/package.json": json.dumps({"name": "@org/lib", **manifest})}
    files = "lib/src/index.ts lib/src/x.ts lib/src/y.ts"
    found = imported_by("app/a.ts", f'import "{specifier}"', files, manifests)
    assert found == f"lib/src/{expected}.ts"


def test_a_fixture_that_takes_the_name_of_a_library_is_not_that_library():
    manifests = {"package.json": '{"name": "app"}', "fixtures/r/package.json": '{"name": "react"}'}
    assert imported_by("a.ts", 'import "react"', "fixtures/r/index.js", manifests) == ""


def test_subpath_imports():
    manifests = {"package.json": '{"imports": {"#db/*": "./src/db/*.js"}}'}
    assert imported_by("a.ts", 'import "#db/b"', "src/db/b.ts", manifests) == "src/db/b.ts"


def test_only_the_scripts_of_a_component_are_read():
    source = "<p>It's import './no'</p>\n<script setup lang=\"ts\">\nimport './b'\n</script>"
    (edge,) = graph_of({"a.vue": source}, "b.ts no.ts").edges("a.vue")
    assert (edge.imported, edge.line) == ("b.ts", 3)


@pytest.mark.parametrize(
    ("test", "changed"),
    [
        ('vi.mock("./lang/en")', "lang/en.ts"),
        ("await import(`./lang/${name}.ts`)", "lang/en.ts"),
        ('jest.mock("./lang/en")', "lang/__mocks__/en.ts"),
        ("", "vitest.config.ts"),
        ("", "support/dom.ts"),
        ("", "__snapshots__/a.test.ts.snap"),
        ('import { spawn } from "node:child_process"', "src/cli.ts"),
    ],
)
def test_what_runs_without_an_import_affects_tests(test, changed):
    sources = {
        "a.test.ts": test,
        "vitest.config.ts": "export default { test: { setupFiles: ['support/dom.ts'] } }",
        "package.json": '{"bin": {"tool": "dist/cli.js"}}',
    }
    graph = graph_of(sources, f"lang/en.ts {changed}")
    assert (graph.affected_tests([changed]), graph.importers(changed)) == (["a.test.ts"], [])


def manifest(**fields):
    return json.dumps(fields)


def test_every_condition_of_an_export_counts():
    exports = {"browser": "./web.ts", "node": {"import": "./db.ts"}, "default": "./db.ts"}
    manifests = {"lib/package.json": manifest(name="lib", exports=exports)}
    found = imported_by("a.ts", "import 'lib'", "lib/web.ts lib/db.ts lib/index.ts", manifests)
    assert found == "lib/db.ts lib/web.ts"


@pytest.mark.parametrize(
    ("specifier", "app", "library"),
    [
        ("#b", {"imports": {"#b": "@org/lib/b"}}, {}),
        ("ui/b", {"dependencies": {"ui": "workspace:@org/lib@*"}}, {}),
        ("ui/b", {"dependencies": {"ui": "workspace:../lib"}, "peerDependencies": {"ui": "*"}}, {}),
        ("@org/lib/x", {}, {"typesVersions": {"*": {"x": ["dist/b.d.ts"]}}}),
        ("@org/lib", {}, {"types": "b.d.ts", "typesVersions": {">=4": {"*": ["src/*"]}}}),
    ],
)
def test_other_names_for_a_workspace_package(specifier, app, library):
    manifests = {
        "app/package.json": manifest(name="app", **app),
        "lib/package.json": manifest(name="@org/lib", **library),
    }
    found = imported_by("app/a.ts", f"import '{specifier}'", "lib/src/b.ts", manifests)
    assert found == "lib/src/b.ts"


@pytest.mark.parametrize(
    "root",
    [
        {"package.json": manifest(workspaces=["test/*"])},
        {"package.json": manifest(name="top"), "pnpm-workspace.yaml": "packages:\n  - 'test/**'"},
    ],
)
def test_a_workspace_in_a_test_folder(root):
    manifests = root | {"test/kit/package.json": manifest(name="kit")}
    assert (
        imported_by("a.ts", "import 'kit'", "test/kit/index.ts", manifests) == "test/kit/index.ts"
    )


def test_an_outer_base_url_does_not_shadow_a_workspace_package():
    configs = {
        "tsconfig.json": manifest(compilerOptions={"baseUrl": "."}),
        "app/tsconfig.json": "{}",
        "libs/ui/package.json": manifest(name="ui"),
    }
    found = imported_by("app/a.ts", "import 'ui'", "ui.ts libs/ui/index.ts", configs)
    assert found == "libs/ui/index.ts"


def test_a_referenced_configuration_is_for_the_files_that_it_includes():
    def project(name):
        return manifest(compilerOptions={"paths": {"x": [f"../{name}/x"]}}, include=[f"../{name}"])

    configs = {
        "tsconfig.json": manifest(references=[{"path": "cfg"}]),
        "cfg/tsconfig.json": manifest(references=[{"path": "a.json"}, {"path": "b.json"}]),
        "cfg/a.json": project("a"),
        "cfg/b.json": project("b"),
    }
    assert imported_by("b/main.ts", "import 'x'", "a/x.ts b/x.ts", configs) == "b/x.ts"


@pytest.mark.parametrize(
    ("options", "files", "expected"),
    [
        ({"rootDirs": ["src", "made/ts"]}, "made/ts/b.ts", "made/ts/b.ts"),
        ({"moduleSuffixes": [".tv", ""]}, "src/b.tv.ts src/b.ts", "src/b.tv.ts"),
    ],
)
def test_options_that_move_a_relative_import(options, files, expected):
    configs = {"tsconfig.json": manifest(compilerOptions=options)}
    assert imported_by("src/a.ts", "import './b'", files, configs) == expected


@pytest.mark.parametrize(
    ("imported", "other"),
    [
        ("b.tsx", "b.ios.tsx"),
        ("b.android.tsx", "b.ios.tsx"),
        ("b/index.native.js", "b/index.web.js"),
        ("b/index.ts", "b.json"),
        ("b.ts", "b.js"),
    ],
)
def test_a_file_that_a_runner_may_take_instead_affects_tests(imported, other):
    graph = graph_of({"a.test.ts": "import './b'"}, f"{imported} {other}")
    assert graph.dependencies("a.test.ts") == [imported]
    assert graph.affected_tests(other) == ["a.test.ts"]


@pytest.mark.parametrize(
    "comment", ["/** @param {Array<import('./b').B>} b */", "/**\n * @import {B} from './b'\n */"]
)
def test_jsdoc_imports_count_in_javascript_alone(comment):
    source = f"/** @example import('./no') */\n{comment}"
    graph = graph_of({"a.js": source, "c.ts": source}, "b.ts no.ts")
    assert [(edge.imported, edge.type_only) for edge in graph.edges("a.js")] == [("b.ts", True)]
    assert graph.edges("c.ts") == []
