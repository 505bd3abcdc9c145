import pytest

from stilltrue.freshness.reading.source import may_hold_secrets


@pytest.mark.parametrize(
    "path",
    ["a.py", "pyproject.toml", "web/package.json", "go.mod", "Cargo.toml", "tsconfig.b.json"],
)
def test_code_and_manifests_may_be_kept(path):
    assert not may_hold_secrets(path)


@pytest.mark.parametrize("path", [".env", "config.yml", "package.json/.npmrc", "my-package.json"])
def test_any_other_file_may_hold_secrets(path):
    assert may_hold_secrets(path)
