"""Java's edges against those that `jdeps` reads from the compiled classes."""

import re
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import corpora

from stilltrue import ImportGraph

# They compile with javac alone.
PROJECTS = {
    "commons-lang": "d15939ef46f0bd4144994df8be95cf5a7f91eb52",
    "commons-cli": "0a68ae0e826bb08eb59bda9bae7ec5d84008b62a",
    "commons-io": "d83aeb6f4774aee75d857b29fb6cd89132c9a91b",
}
SOURCES = "src/main/java"
DEPENDENCY = re.compile(r"^ +(\S+) +-> (\S+)", re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/|^import .*?$", re.DOTALL | re.MULTILINE)


def against_jdeps() -> None:
    for name, commit in PROJECTS.items():
        compare(name, corpora.git_clone(f"https://github.com/apache/{name}", commit))


def compare(name: str, root: Path) -> None:
    files = [file.relative_to(root).as_posix() for file in (root / SOURCES).rglob("*.java")]
    files = [file for file in files if not file.endswith("-info.java")]
    expected = _compiled_edges(root, files)
    graph = ImportGraph.from_directory(root)
    actual = {(file, imported) for file in files for imported in graph.dependencies(file)}
    right = len(expected & actual)
    print(
        f"{name}: {len(files):,} files, {len(expected):,} edges, "
        f"precision {right / len(actual):.4f}, recall {right / len(expected):.4f}"
    )
    for label, edges in (("extra", actual - expected), ("missed", expected - actual)):
        reasons = Counter(_how_named(root, *edge) for edge in edges)
        for reason, count in reasons.most_common():
            print(f"    {count} {label}: {reason}")
    unreached = [edge for edge in expected - actual if not graph.why(*edge)]
    print(f"    {len(unreached)} of the missed are not reached through other files either")


def _how_named(root: Path, importer: str, imported: str) -> str:
    source, word = (root / importer).read_text("utf-8"), rf"\b{Path(imported).stem}\b"
    if re.search(word, COMMENT.sub("", source)):
        return "the code names the class"
    return "only imports or comments name it" if re.search(word, source) else "nothing names it"


def _compiled_edges(root: Path, files: list[str]) -> set[tuple[str, str]]:
    with TemporaryDirectory() as scratch:
        listing, classes = Path(scratch, "sources"), Path(scratch, "classes")
        listing.write_text("\n".join(files), "utf-8")
        javac = ["javac", "-g", "-nowarn", "-encoding", "UTF-8", "-d", classes, f"@{listing}"]
        subprocess.run(javac, cwd=root, check=True, capture_output=True)
        jdeps = ["jdeps", "-verbose:class", "-filter:none", classes]
        pairs = DEPENDENCY.findall(subprocess.check_output(jdeps, text=True))
    edges = {(_file_of(one), _file_of(other)) for one, other in pairs}
    known = set(files)
    return {(one, other) for one, other in edges if one != other and {one, other} <= known}


def _file_of(class_name: str) -> str:
    return f"{SOURCES}/{class_name.partition('$')[0].replace('.', '/')}.java"
