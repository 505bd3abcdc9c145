"""Whether verdicts are right, and what they cost.

    uv run benchmarks/freshness.py [releases] [written] [reformatted] [cost]
    uv run benchmarks/freshness.py FINDINGS CLONES [--list LABEL...]

The first form fetches its corpora, and with no argument runs every part. The second judges a
folder of findings with known outcomes: see freshness_checks/verdicts.py.
"""

import os
import warnings
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryDirectory

from freshness_checks import cost, reformatted, releases, verdicts, written

from stilltrue import StilltrueWarning

PARTS = {"releases": releases, "written": written, "reformatted": reformatted, "cost": cost}


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("what", nargs="*", help="parts to run, or the two folders")
    parser.add_argument(
        "--list",
        nargs="+",
        default=[],
        metavar="LABEL",
        help="show the findings with all these labels: all, true, false, a status, contradicted, "
        "uncontradicted, a repository, or one finding such as gin:12",
    )
    given = parser.parse_args()
    if set(given.what) <= set(PARTS):
        for name in given.what or PARTS:
            print(f"\n# {PARTS[name].__doc__.splitlines()[0]}")
            PARTS[name].run()
    elif len(given.what) == 2 and Path(given.what[0], "index.json").is_file():
        verdicts.run(*map(Path, given.what), given.list)
    else:
        parser.error("give names of parts, or a folder with an index.json and a folder of clones")


if __name__ == "__main__":
    warnings.simplefilter("ignore", StilltrueWarning)  # test suites are full of made-up passwords
    with TemporaryDirectory() as cache:
        os.environ["STILLTRUE_CACHE"] = cache
        main()
