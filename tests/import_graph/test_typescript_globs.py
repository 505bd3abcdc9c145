"""Globs as JavaScript's tools read them."""

from random import Random

import pytest

from stilltrue.languages.typescript.globs import fits_glob, glob_pattern

VUE = "(tests/unit/**/*.spec.(js|ts)|**/__tests__/*.(js|ts))"


@pytest.mark.parametrize(
    ("glob", "fitting", "others"),
    [
        ("**/*.js", "a.js a/b/c.js .hidden/.a.js", "a.jsx A.JS"),
        ("*.js", "a.js", "a/b.js"),
        ("a/**", "a/b a/b/c", "a ab/c"),
        ("a/**.js", "a/b.js a/b/c.js", "b.js"),
        ("**/?(*.)+(spec|test).[jt]s?(x)", "test.js a/b.spec.tsx", "atest.js a.test.cs"),
        ("*.{test,spec}.?(c|m)js", "a.test.js a.spec.mjs", "a.js"),
        ("{a,b/{c,d}}/*", "a/x b/d/x", "b/x"),
        (VUE, "tests/unit/a.spec.ts src/__tests__/a.js", "tests/a.spec.ts"),
        ("(a?(x)|b).js", "a.js ax.js b.js", "bx.js"),
        ("@(a|b/c)/*", "a/x b/c/x", "b/x"),
        ("!(no).js", "a.js nothing.js", "no.js"),
        ("[!a].js", "b.js", "a.js"),
        (r"\(app\)/\[id\].js", "(app)/[id].js", "app/i.js"),
        ("{a,b}" * 20, "", "c"),
    ],
)
def test_what_a_glob_matches(glob, fitting, others):
    paths = f"{fitting} {others}".split()
    assert [path for path in paths if glob_pattern(glob).match(path)] == fitting.split()


def test_the_quick_refusal_never_turns_away_a_match():
    random = Random(1)
    pieces = ["a", "b", "/", "*", "**/", "?", "{a,b}", "[ab]", "?(a)", "!(b)", "(a|b)", ".", "+(b)"]
    matches = 0
    for _ in range(150):
        glob = "".join(random.choices(pieces, k=3))
        for _ in range(20):
            path = "".join(random.choices("aabb/.", k=random.randint(1, 4)))
            assert fits_glob(path, glob) == bool(glob_pattern(glob).match(path)), (glob, path)
            matches += fits_glob(path, glob)
    assert matches > 100
