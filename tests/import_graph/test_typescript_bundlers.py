"""The ways to name a file that bundlers, components, stylesheets and pages add."""

import json

import pytest

from tests.import_graph.building import graph_of, imported_by


def reaches(changed, sources, empty=""):
    """Whether a change selects src/a.test.ts."""
    graph = graph_of({"package.json": "{}"} | sources, f"{changed} {empty}")
    selected = graph.select_tests(changed)
    return "src/a.test.ts" in selected.tests and not selected.unjudged and not selected.untested


@pytest.mark.parametrize(
    "code",
    [
        "import.meta.glob(['./none/*', /* and */ './mods/*.ts', '!**/skip.ts'])",
        "import.meta.glob('/src/mods/*.ts')",
        "import.meta.glob<Record<string, () => void>>('./mods/[a-z].{js,ts}')",
        "import.meta.glob<{\n  default: string;\n}>('@/mods/*.ts', {eager: true})",
        "import.meta.glob('./*.ts', {base: './mods'})",
        "import.meta.globEager('**/mods/a.ts')",
        "import.meta.glob('./mods/a.ts')",
        "import.meta.webpackContext('./mods')",
        "import all from './mods/*.ts'",
        "import(`@/mods/${name}.ts`)",
        "import Job from 'worker-loader?inline=true!./mods/a.ts'",
        "require('!!./mods/a!./other.txt')",
        "import url from 'url:./mods/a.ts'",
        "require(['x', './mods/a'], f)",
        "new Worker(new URL('mods/a.ts', import.meta.url))",
        "new Worker('./mods/a.js')",
        "import.meta.resolve('./mods/a.js')",
        "fork(path.join(__dirname, 'mods', 'a.js'))",
        "require(__dirname + '/mods/a')",
        "execSync('tsx src/mods/a.ts --help')",
    ],
)
def test_each_way_to_name_a_file(code):
    assert reaches("src/mods/a.ts", {"src/a.test.ts": code})
    assert not reaches("src/b.ts", {"src/a.test.ts": code}, "src/mods/a.ts")
    assert not reaches("src/mods/a.ts", {"src/a.test.ts": "// " + code.replace("\n", " ")})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("vite.config.ts", "export default {resolve: {alias: {parts: '/src/ui'}}}"),
        ("vite.config.js", "alias = {parts: fileURLToPath(new URL('./src/ui', import.meta.url))}"),
        ("vitest.config.ts", "f({alias: [{find: /^parts\\/(.*)/, replacement: r('src/ui/$1')}]})"),
        ("webpack.dev.js", "config.resolve.alias.parts = path.join(__dirname, 'src', 'ui')"),
        ("config/webpack.config.js", "f({alias: {'parts/b$': resolve(__dirname, '../src/ui/b')}})"),
        ("vue.config.js", "config.resolve.alias.set('parts', resolve('src/ui'))"),
        ("svelte.config.js", "export default {kit: {alias: {'parts/*': 'src/ui/*'}}}"),
        (".babelrc", '{"plugins": [["module-resolver", {"alias": {"parts": "./src/ui"}}]]}'),
        ("package.json", '{"jest": {"moduleNameMapper": {"^parts/(.*)$": "<rootDir>/src/ui/$1"}}}'),
        ("package.json", '{"_moduleAliases": {"parts": "src/ui"}}'),
        ("deno.json", '{"imports": {"parts/": "./src/ui/"}}'),
    ],
)
def test_an_alias_gives_an_import(name, text):
    source = "import 'parts/b'; import 'partsy/c'"
    assert (
        imported_by("src/a.ts", source, "src/ui/b.ts src/uiy/c.ts", {name: text}) == "src/ui/b.ts"
    )


def test_folders_that_are_searched_for_modules():
    settings = {"jest.config.json": '{"moduleDirectories": ["node_modules", "src"]}'}
    assert imported_by("a.ts", "import 'ui/b'", "src/ui/b.ts", settings) == "src/ui/b.ts"


@pytest.mark.parametrize("specifier", ["./b.css", "lib/c.css"])
def test_a_stub_affects_tests_but_is_not_imported(specifier):
    settings = json.dumps({"moduleNameMapper": {"\\.css$": "<rootDir>/stub.js"}})
    sources = {"jest.config.json": settings, "a.test.ts": f"import '{specifier}'"}
    graph = graph_of(sources, "stub.js b.css b.test.ts")
    assert (graph.affected_tests("stub.js"), graph.importers("stub.js")) == (["a.test.ts"], [])


@pytest.mark.parametrize(
    ("name", "text", "changed"),
    [
        ("c.vue", '<script lang="ts" src="./b.ts"></script>', "b.ts"),
        ("c.vue", "<script src='./none' />\n<script setup>import './b'</script>", "b.ts"),
        ("c.vue", "<!-- <script> -->`<script>import './b'</script>", "b.ts"),
        ("c.vue", '<template src="./b.html"></template>', "b.html"),
        ("c.vue", '<style scoped src="@/b.css"></style>', "b.css"),
        ("c.vue", '<template><img alt="" src="./b.png"></template>', "b.png"),
        ("c.svelte", "<style lang='scss'>@use 'b';</style>", "_b.scss"),
        ("c.svelte", "<p>It's</p>{#await import('./b.svelte') then b}{/await}", "b.svelte"),
        ("c.astro", "\n---\r\nimport './b'\r\n---\r\n<p/>", "b.ts"),
        ("c.mdx", "# It's\n\nimport {\n  B\n} from './b'\n", "b.tsx"),
        ("c.ts", "@Component({styleUrls: ['x.css', 'b.css'], templateUrl: 'x.html'})", "b.css"),
        ("c.css", "@import url(b.css) screen;", "b.css"),
        ("c.css", "a { background: url('./b.svg#icon') }", "b.svg"),
        ("c.module.css", ".a { composes: b from './b.css' }", "b.css"),
        ("c.scss", "@import 'x', 'theme';", "theme/_index.scss"),
        ("c.scss", "@forward '~@/theme/b' show c;", "theme/_b.scss"),
        ("c.sass", "@import b\n", "b.sass"),
        ("c.less", "@import (reference) 'b';", "b.less"),
        ("c.graphql", '#import "./b.graphql"', "b.graphql"),
        ("c.html", "<script type=module src=/src/b.ts></script>", "b.ts"),
    ],
)
def test_what_a_component_or_an_asset_names(name, text, changed):
    sources = {"src/a.test.ts": f"import './{name}'", f"src/{name}": text}
    assert reaches(f"src/{changed}", sources)


def test_stylesheets_are_followed_to_the_end_and_round_a_cycle():
    sheets = {"src/a.css": "@import 'b.css'; /* @import 'no.css' */", "src/b.css": "@import 'c';"}
    sources = sheets | {"src/c.css": "@import 'a.css';", "src/a.test.ts": "import './a.css'"}
    edges = graph_of(sources, "src/no.css").edges("src/a.test.ts")
    assert [(edge.imported, edge.kind) for edge in edges] == [
        ("src/a.css", "import"),
        ("src/b.css", "string"),
        ("src/c.css", "string"),
    ]


@pytest.mark.parametrize(
    "test", ["JSDOM.fromFile('site/index.html')", "import {test} from '@playwright/test'"]
)
@pytest.mark.parametrize(
    "page", ['<script defer src="b.js?v=2"></script>', "<script>import './b.js'</script>"]
)
def test_the_scripts_of_a_page_affect_the_tests_that_open_it(test, page):
    sources = {"src/a.test.ts": test, "site/index.html": page}
    graph = graph_of(sources, "site/b.js src/b.test.ts")
    assert graph.affected_tests("site/b.js") == ["src/a.test.ts"]
    assert graph.select_tests("site/index.html").unjudged == ["site/index.html"]


@pytest.mark.parametrize(
    "element",
    [
        "<p>all of src/* is built</p>",
        "<p>press ` to {open ? <b>close</b> : `${x}`}</p>",
        "<><List<Row> of={a > b} title='\\' />{x} /* or `</>",
    ],
)
def test_an_import_after_the_text_of_an_element(element):
    source = f"const a = {element}\n// import('./no')\nconst b = () => import('./b')"
    assert imported_by("a.tsx", source, "b.ts no.ts") == "b.ts"
