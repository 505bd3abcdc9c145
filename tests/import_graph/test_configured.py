"""Runners' settings are read only for questions about tests, and again only when they change."""

from stilltrue import ImportGraph
from stilltrue.languages.typescript.runners import Runners

SETTINGS = "module.exports = {testMatch: ['**/*.%s.js'], setupFiles: ['./prepare.js']}"
SOURCES = {
    "package.json": "{}",
    "jest.config.js": SETTINGS % "check",
    "prepare.js": "",
    "cart.js": "",
    "cart.check.js": "require('./cart')",
    "cart.trial.js": "require('./cart')",
}


def test_they_are_read_once_and_only_when_tests_are_asked_for(repo, monkeypatch):
    repo.write(SOURCES)
    readings, read = [], Runners.__init__
    monkeypatch.setattr(Runners, "__init__", lambda *given: readings.append(read(*given)))
    assert len(ImportGraph.from_directory(repo.root).importers("cart.js")) == 2
    assert not readings
    for changed in ("cart.js", "prepare.js"):
        assert ImportGraph.from_directory(repo.root).affected_tests(changed) == ["cart.check.js"]
    assert len(readings) == 1


def test_an_edit_to_them_counts_in_an_open_graph_and_in_a_new_one(repo):
    repo.write({**SOURCES, "jest.config.js": "", ".mocharc.json": '{"spec": "*.check.js"}'})
    graph = ImportGraph.from_directory(repo.root)
    assert graph.affected_tests("cart.js") == ["cart.check.js"]
    repo.write({".mocharc.json": '{"spec": ["*.trial.js"]}'})
    assert graph.refresh().affected_tests("cart.js") == ["cart.trial.js"]
    assert ImportGraph.from_directory(repo.root).affected_tests("cart.js") == ["cart.trial.js"]
