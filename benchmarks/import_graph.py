"""How exact and how fast the import graph is.

    uv run benchmarks/import_graph.py [CHECK...]

With no arguments it runs every check. The TypeScript ones need node and npm, `go` needs Go,
`java` a JDK, and `rust-tests` cargo.
"""

import os
import sys
from tempfile import TemporaryDirectory

from graph_checks import accuracy, hostile_input, java_edges, mutations, rust_mutations, speed

CHECKS = {
    "python": accuracy.python,
    "typescript": accuracy.typescript,
    "go": accuracy.go,
    "java": java_edges.against_jdeps,
    "speed": speed.python,
    "scaling": speed.scaling,
    "growth": hostile_input.growth,
    "typescript-speed": speed.typescript,
    "tests": mutations.flask,
    "rust-tests": rust_mutations.semver,
}


def main(names: list[str]) -> None:
    if not CHECKS.keys() >= set(names):
        raise SystemExit(f"The checks are: {', '.join(CHECKS)}")
    with TemporaryDirectory() as scratch:
        os.environ["STILLTRUE_CACHE"] = os.path.join(scratch, "cache")
        for name in names or CHECKS:
            CHECKS[name]()


if __name__ == "__main__":
    main(sys.argv[1:])
