"""How often `standing` agrees with labels on real commits.

    uv run benchmarks/history_standing.py draw CLONES NAME ... [--seed 1] [--count 10] [--reverted]
    uv run benchmarks/history_standing.py score CLONES LABELS

`draw` prints random commits of each CLONES/NAME that change at most 40 lines of product code. Under
each change it prints the code at HEAD that is most like it. That may be the wrong code, so
search the clone before you call it gone. `draw` never shows our answer.

Label the commits by the table under "Standing" in docs/reference/history.md. Each line of LABELS is
`NAME COMMIT LABEL`, and then any remark. The clones are only read.
"""

import math
import random
import re
import subprocess
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from stilltrue.checkout import Checkout
from stilltrue.checkout.patches import FilePatch, read_patches
from stilltrue.history.changes import is_product_code
from stilltrue.history.database import CommitDatabase
from stilltrue.history.entries import entry_of
from stilltrue.history.indexing import update
from stilltrue.history.lines import words_in
from stilltrue.history.standing import RemainsFinder

MOST_CHANGED, MOST_PLACES = 40, 300
LABELS = "stands", "partly", "gone", "reverted"


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def draw(root: Path, seed: int, count: int, only_reverted: bool) -> None:
    ids = git(root, "rev-list", "--no-merges", "HEAD").split()
    reverted = set(re.findall(r"reverts commit (\w{40})", git(root, "log", "--format=%B")))
    ids = sorted(reverted.intersection(ids) if only_reverted else ids)
    random.Random(seed).shuffle(ids)
    for patch in read_patches(root, ids):
        code = [file for file in patch.files or () if is_product_code(file.path)]
        size = sum(len(file.added) + len(file.removed) for file in code)
        if not 0 < size <= MOST_CHANGED or not entry_of(patch):
            continue
        print(
            f"\n===== {root.name} {patch.id[:10]} {patch.date[:10]}", patch.message.split("\n")[0]
        )
        if patch.id in reverted:
            print("A later commit says that it reverts this one.")
        for file in code:
            show(root, file)
        if not (count := count - 1):
            return


def show(root: Path, file: FilePatch) -> None:
    """Print each part of a change, and the lines at HEAD that share most of its rare words."""
    print(f"--- {file.path}")
    files, places = code_at_head(root)
    for hunk in file.hunks.split(b"\n@@"):
        lines = [line for line in hunk.split(b"\n")[1:] if not line.startswith(b"-")]
        written = words_in(b"\n".join(line for line in lines if line.startswith(b"+")))
        size = len(lines) + 4
        votes: Counter[tuple[str, int]] = Counter()
        for word in sorted(words_in(b"\n".join(lines))):
            if len(found := places.get(word, [])) <= MOST_PLACES:
                starts = {(path, row - back) for path, row in found for back in range(size)}
                for start in sorted(starts):
                    votes[start] += (3 if word in written else 1) / math.log(1 + len(found))
        print(f"@@{hunk.decode(errors='replace').rstrip()}")
        if most := max(votes.values(), default=0):
            best = [start for start, count in votes.items() if count == most]
            path, row = best[len(best) // 2]
            print(f"today, {path}:{max(row, 0) + 1}")
            for line in files[path][max(row, 0) : row + size]:
                print(f"|{line.decode(errors='replace')}")


@cache
def code_at_head(root: Path) -> tuple[dict[str, list[bytes]], dict[bytes, list[tuple[str, int]]]]:
    """Return the lines of each file of product code, and the file and row of each word."""
    paths = filter(is_product_code, git(root, "ls-files", "-z").split("\0"))
    files = {p: (root / p).read_bytes().split(b"\n") for p in paths if (root / p).is_file()}
    places = defaultdict(list)
    for path, lines in files.items():
        for row, line in enumerate(lines):
            for word in words_in(line):
                places[word].append((path, row))
    return files, places


def score(clones: Path, labels: Path) -> None:
    rows = [line.split()[:3] for line in labels.read_text("utf-8").splitlines() if line.strip()]
    counts: Counter[tuple[str, str]] = Counter()
    for name in dict.fromkeys(row[0] for row in rows):
        root, database = (clones / name).resolve(), CommitDatabase(None)
        finder = RemainsFinder(Checkout(root), database, update(database, root, math.inf))
        for _, id, label in (row for row in rows if row[0] == name):
            number = database.number_of(git(root, "rev-parse", id).strip())
            ours = finder.remains(database.entry(number)).standing
            counts[label, ours] += 1
            if ours != label:
                print(f"{name} {id}: labelled {label}, and we say {ours}")
    print(f"| Label \\ ours | {' | '.join(LABELS)} |\n|---|---|---|---|---|")
    for label in LABELS:
        print(f"| {label} | {' | '.join(str(counts[label, ours]) for ours in LABELS)} |")
    print(f"{sum(counts[label, label] for label in LABELS)} of {len(rows)} agree.")


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["draw", "score"])
    parser.add_argument("clones", type=Path)
    parser.add_argument("names", nargs="+", help="the clones to draw from, or the file of labels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10, help="commits for each clone")
    parser.add_argument("--reverted", action="store_true", help="draw those that a revert names")
    given = parser.parse_args()
    for name in given.names:
        if given.action == "draw":
            draw(given.clones / name, given.seed, given.count, given.reverted)
        else:
            score(given.clones, Path(name))


if __name__ == "__main__":
    main()
