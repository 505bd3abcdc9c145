"""How fast the review page is with 10,000 findings, beside the same pages with 100.

    uv run benchmarks/review_page.py

The findings are those of recall_speed.py, on Python's standard library. Every fifth file is then
edited. Times are of whole HTTP requests to a running `stilltrue ui`, redirects included.
It fails if the first page at 10,000 takes over five times as long as a later one.
"""

import html
import os
import re
import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from recall_speed import SMALL as MANY
from recall_speed import docstrings, make_findings, queries_of, sqlite_file

from stilltrue import CodebaseMemory

FEW, ROUNDS = 100, 5  # each round confirms one of the few that are stale
MOST_FOR_FIRST_PAGE = 5
SECONDS_BETWEEN_POLLS = 1.5  # as in page.js


def build(folder: Path) -> None:
    if not (folder / "queries").exists():
        make_findings(folder)
    root = folder / "repository"
    with CodebaseMemory(str(FEW), root=root, database=sqlite_file(folder, FEW)) as memory:
        memory.store_many(list(docstrings(root))[:: MANY // FEW][:FEW])
    for file in sorted(root.rglob("*.py"))[::5]:
        file.write_bytes(re.sub(rb"\b(if|return) (?=self|not)", rb"\1 not ", file.read_bytes()))


@contextmanager
def serving(folder: Path, size: int) -> Iterator[tuple[httpx.Client, str]]:
    """A browser and the link, for a copy of the store."""
    with TemporaryDirectory() as scratch:
        database = shutil.copy(sqlite_file(folder, size), scratch)
        command = [sys.executable, "-P", "-m", "stilltrue", "ui", "--no-browser"]
        command += [f"--database={database}", f"--codebase={size}"]
        with subprocess.Popen(
            command, cwd=folder / "repository", stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                link = server.stdout.readline().strip()
                options = {"follow_redirects": True, "timeout": None, "trust_env": False}
                with httpx.Client(base_url=link.partition("?")[0], **options) as browser:
                    yield browser, link
            finally:
                server.kill()


def measure(folder: Path, size: int) -> dict[str, list[float]]:
    times = defaultdict(list)
    with serving(folder, size) as (browser, link):

        def timed(name: str, address: str, method: str = "GET", **options: object) -> str:
            began = time.perf_counter()
            response = browser.request(method, address, **options).raise_for_status()
            times[name].append(1000 * (time.perf_counter() - began))
            return response.text

        def followed(name: str, whole: str, address: str, method: str = "GET") -> str:
            """Time a page, and then the wait until its progress ends."""
            began = time.perf_counter()
            page = timed(name, address, method)
            while 'id="progress"' in page:
                time.sleep(SECONDS_BETWEEN_POLLS)
                page = browser.get("/").raise_for_status().text
            times[whole].append(1000 * (time.perf_counter() - began))
            return page

        page = followed("first page", "all verdicts", link)
        print(f"{size:,} findings:", re.search(r'class="bar".*aria-label="(.*?)"', page)[1])
        for query in queries_of(folder)[:ROUNDS]:
            timed("overview", "/")
            timed("last page", f"/?page={size}")
            timed("search", "/", params={"q": query})
            timed("hub file", "/file?path=os.py")
            followed("check again", "all again", "/check", "POST")
            stale = re.search(r"/findings/\w+", timed("stale only", "/?status=stale"))[0]
            page = timed("finding", f"{stale}?status=stale")
            confirm = re.search(r'action="([^"]*/confirm[^"]*)"', page)[1]
            timed("confirm, next", html.unescape(confirm), "POST")
    return times


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--keep", type=Path, help="Build the stores here, or use those here.")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).absolute()
        os.environ["STILLTRUE_CACHE"] = str(folder / "cache")
        if not Path(sqlite_file(folder, FEW)).exists():
            build(folder)
        few, many = measure(folder, FEW), measure(folder, MANY)
    print(f"{'median ms':15}{FEW:8,}{MANY:8,}{'ratio':>8}{f'slowest at {MANY:,}':>20}")
    for name, times in many.items():
        base, ours = median(few[name]), median(times)
        print(f"{name:15}{base:8.0f}{ours:8.0f}{ours / base:7.1f}x{max(times):20.0f}")
    ratio = many["first page"][0] / median(many["overview"])
    print(f"At {MANY:,}, the first page takes {ratio:.1f} times as long as a later one.")
    sys.exit(ratio > MOST_FOR_FIRST_PAGE)


if __name__ == "__main__":
    main()
