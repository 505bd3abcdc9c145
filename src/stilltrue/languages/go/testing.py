"""Which Go files are tests."""


def is_test(path: str, source: str) -> bool:
    return path.endswith("_test.go") and "testdata" not in path.split("/")
