"""How fast recall is, beside chromadb with the same embedding model.

    .ci/postgres uv run --with chromadb benchmarks/recall_speed.py

The findings are docstrings of Python's standard library, anchored to their definitions in a copy
of it, so each recall also judges its results. 10,000 are embedded by the model. Each of the
100,000 joins two of those, and its vector is synthetic: the mean of their two.
PostgreSQL is measured if there is a server; it should be one that holds nothing else.
`--quick` measures only a warm recall among 10,000 in SQLite. `--cpu` times a warm recall by the
process's CPU time, which suits a busy machine but leaves out PostgreSQL's own work.
"""

import ast
import os
import random
import resource
import shutil
import subprocess
import sys
import sysconfig
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

SMALL, LARGE, NEIGHBOUR = 10_000, 100_000, 1_000
QUERIES, STARTS, TOP_K, BATCH = 200, 7, 5, 5_000

Search = Callable[[str], list[str]]


def docstrings(root: Path) -> Iterator[dict]:
    for file in sorted(root.rglob("*.py")):
        for outer in ast.parse(file.read_bytes()).body:
            inner = outer.body if isinstance(outer, ast.ClassDef) else []
            for node in (outer, *inner):
                if isinstance(node, ast.ClassDef | ast.FunctionDef):
                    symbol = node.name if node is outer else f"{outer.name}.{node.name}"
                    for paragraph in (ast.get_docstring(node) or "").split("\n\n")[:3]:
                        if len(words := paragraph.split()) >= 5 and ">>>" not in paragraph:
                            path = file.relative_to(root).as_posix()
                            content = f"{node.name}: {' '.join(words[:60])}"
                            yield {"content": content, "file_path": path, "symbols": [symbol]}


def make_findings(folder: Path) -> None:
    """The repository, the queries, and the smaller SQLite store."""
    from stilltrue import CodebaseMemory
    from stilltrue.errors import collect_warnings

    root = folder / "repository"
    left_out = shutil.ignore_patterns(
        "site-packages", "test", "tests", "__pycache__", "*.so", "*.a"
    )
    shutil.copytree(sysconfig.get_path("stdlib"), root, ignore=left_out)
    for command in (["init", "--quiet"], ["add", "--all"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    findings = list({each["content"]: each for each in docstrings(root)}.values())
    random.Random(0).shuffle(findings)
    assert len(findings) >= SMALL + QUERIES, f"only {len(findings)} docstrings"
    queries = (" ".join(each["content"].split()[1:13]) for each in findings[-QUERIES:])
    (folder / "queries").write_text("\n".join(queries), "utf-8")
    database = sqlite_file(folder, SMALL)
    with collect_warnings(), CodebaseMemory(str(SMALL), root=root, database=database) as memory:
        # File by file, so that each is parsed once.
        memory.store_many(sorted(findings[:SMALL], key=lambda each: each["file_path"]))


def sqlite_file(folder: Path, size: int) -> str:
    return str(folder / f"{size}.db")


def batches(folder: Path, size: int) -> Iterator[tuple[list, list[bytes]]]:
    """Records and their vectors, the same for every store."""
    import numpy as np

    with closing(store_of(sqlite_file(folder, SMALL), SMALL)) as store:
        real = sorted(store.active(), key=lambda record: record.content)
        stored = dict(store.execute("SELECT finding, vector FROM vectors"))
    vectors = np.array([np.frombuffer(stored[record.id], "<f4") for record in real])
    pairs = np.random.default_rng(0).integers(len(real), size=(size, 2))
    for start in range(0, size, BATCH):
        rows = range(start, min(start + BATCH, size))
        if size <= SMALL:
            yield [real[row] for row in rows], [vectors[row].tobytes() for row in rows]
            continue
        sums = vectors[pairs[rows]].sum(axis=1)
        joined = [
            real[a]._replace(id=os.urandom(6).hex(), content=f"{real[a].content} {real[b].content}")
            for a, b in pairs[rows]
        ]
        yield joined, [(each / np.linalg.norm(each)).tobytes() for each in sums]


def store_of(database: str, size: int):
    from stilltrue.checkout.identity import Identity
    from stilltrue.codebase_memory.stores import open_store

    return open_store(database, Identity(str(size)))


def fill(folder: Path, size: int, postgres: str | None) -> None:
    from stilltrue.search.embedding import OnnxEmbedder

    databases = [postgres] if postgres else []
    databases += [sqlite_file(folder, size)] if size != SMALL else []
    for records, vectors in batches(folder, size):
        ids = [record.id for record in records]
        for database in databases:
            with closing(store_of(database, size)) as store:
                store.save(records)
                store.save_vectors(OnnxEmbedder().name, list(zip(ids, vectors, strict=True)))
        if size != NEIGHBOUR:
            chroma_collection(folder, size).add(
                ids=ids,
                embeddings=[memoryview(vector).cast("f").tolist() for vector in vectors],
                documents=[record.content for record in records],
                metadatas=[{"file_path": record.file_path} for record in records],
            )


def chroma_collection(folder: Path, size: int):
    import chromadb

    settings = chromadb.Settings(anonymized_telemetry=False)
    return chromadb.PersistentClient(folder / f"chroma-{size}", settings).get_or_create_collection(
        "findings", embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
    )


def searcher(name: str, folder: Path, size: int, postgres: str | None = None) -> Search:
    """From a query's text to the ids of its results, which are read whole."""
    if name == "chromadb":
        from stilltrue.search.embedding import OnnxEmbedder

        collection, model = chroma_collection(folder, size), OnnxEmbedder()
        return lambda query: collection.query(model.embed([query]), n_results=TOP_K)["ids"][0]
    from stilltrue import CodebaseMemory

    database = postgres if name == "postgresql" else sqlite_file(folder, size)
    memory = CodebaseMemory(str(size), root=folder / "repository", database=database)
    return lambda query: [each["id"] for each in memory.recall(query, top_k=TOP_K)]


def queries_of(folder: Path) -> list[str]:
    return (folder / "queries").read_text("utf-8").splitlines()


def warm(
    folder: Path, contenders: list[tuple[str, int]], postgres: str | None, clock: Callable
) -> dict:
    """Milliseconds and answers by contender. They take turns, and the first round is not timed."""
    searches = {each: searcher(each[0], folder, each[1], postgres) for each in contenders}
    queries = queries_of(folder)
    results = {each: ([], list(map(search, queries))) for each, search in searches.items()}
    for start in range(0, len(queries), 10):
        for contender, search in searches.items():
            for query in queries[start : start + 10]:
                began = clock()
                search(query)
                results[contender][0].append(1000 * (clock() - began))
    return results


def peak_megabytes(name: str, folder: Path, size: int) -> float:
    assert any(list(map(searcher(name, folder, size), queries_of(folder))))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 * (1 if sys.platform == "darwin" else 1024)


def seconds_to_first_answer(name: str, folder: Path, query: str) -> float:
    program = (
        "import sys, pathlib, recall_speed as benchmark; _, name, folder, query = sys.argv;"
        f"assert benchmark.searcher(name, pathlib.Path(folder), {SMALL})(query)"
    )
    began = time.perf_counter()
    command = [sys.executable, "-c", program, name, folder, query]
    subprocess.run(command, cwd=Path(__file__).parent, check=True)
    return time.perf_counter() - began


def apart(function: Callable, *arguments: object):
    """In a new process, so that this one stays small: a child's peak memory starts at ours."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def build(folder: Path, sizes: tuple[int, ...], postgres: str | None) -> None:
    apart(make_findings, folder)
    for size in (NEIGHBOUR, *sizes) if postgres else sizes:
        apart(fill, folder, size, postgres)
    if postgres:
        import psycopg

        with psycopg.connect(postgres, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")  # as the server does itself, a minute later


def report_warm(
    folder: Path, sizes: tuple[int, ...], postgres: str | None, clock: Callable
) -> None:
    contenders = [(name, size) for size in sizes for name in ("chromadb", "sqlite")]
    if postgres:
        contenders += [("sqlite", NEIGHBOUR)]
        contenders += [("postgresql", size) for size in (NEIGHBOUR, SMALL, LARGE)]
    results = apart(warm, folder, contenders, postgres, clock)
    medians = {contender: median(times) for contender, (times, _) in results.items()}
    print(f"warm recall{'findings':>12}{'median ms':>11}{'p95 ms':>8}")
    for (name, size), (times, answers) in results.items():
        line = f"{name:11}{size:12,}{medians[name, size]:11.1f}{quantiles(times, n=20)[-1]:8.1f}"
        if name == "sqlite" and size != NEIGHBOUR:
            line += f"  {medians[name, size] / medians['chromadb', size]:.2f}x chromadb"
        elif name == "postgresql":
            pairs = zip(answers, results["sqlite", size][1], strict=True)
            shared = mean(id in found for found, exact in pairs for id in exact)
            line += f"  {medians[name, size] / medians[name, SMALL]:.2f}x itself at {SMALL:,}"
            line += f", finds {shared:.1%} of SQLite's top {TOP_K}"
        print(line)


def report_processes(folder: Path) -> None:
    names = ("sqlite", "chromadb")
    runs = [
        [seconds_to_first_answer(name, folder, query) for name in names]
        for query in queries_of(folder)[:STARTS]
    ]
    ours, theirs = map(median, zip(*runs, strict=True))
    print(f"new process at {SMALL:,}: {ours:.2f} s, chromadb {theirs:.2f} s, {ours / theirs:.2f}x")
    ours, theirs = (apart(peak_megabytes, name, folder, LARGE) for name in names)
    print(f"peak memory at {LARGE:,}: {ours:.0f} MB, chromadb {theirs:.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--postgres", default=os.environ.get("STILLTRUE_TEST_POSTGRES"))
    parser.add_argument("--keep", type=Path, help="Build the stores here, or use those here.")
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--cpu", action="store_true")
    arguments = parser.parse_args()
    sizes, postgres = ((SMALL,), None) if arguments.quick else ((SMALL, LARGE), arguments.postgres)
    with TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).absolute()
        os.environ |= {"ANONYMIZED_TELEMETRY": "False", "STILLTRUE_CACHE": str(folder / "cache")}
        if not (folder / "queries").exists():
            build(folder, sizes, postgres)
        report_warm(
            folder, sizes, postgres, time.process_time if arguments.cpu else time.perf_counter
        )
        if not arguments.quick:
            report_processes(folder)


if __name__ == "__main__":
    main()
