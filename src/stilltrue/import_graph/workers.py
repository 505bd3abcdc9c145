"""Shares a large batch of files between processes.

Workers are new interpreters. `multiprocessing` would fork a host that may have threads, or run its
`__main__` again, and a library may do neither.
"""

import gc
import marshal
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from stilltrue import deadline
from stilltrue.checkout import Checkout, Tree
from stilltrue.import_graph.batch import Batch, index_batch
from stilltrue.languages.parsing.garbage import collecting_once

_FILES_PER_PROCESS = 600  # fewer are done in about the time it takes to start one
_MAX_PROCESSES = 8
_RUN_LENGTH = 50
_PROGRAM = f"import sys; sys.path += sys.argv[1:]; from {__name__} import serve; serve()"


def worker_count(files: int) -> int:
    """How many processes to start besides this one."""
    if getattr(sys, "frozen", False) or not Path(sys.executable or "").name.startswith("python"):
        return 0  # embedded: `sys.executable` is the host
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(0, min(cores or 1, files // _FILES_PER_PROCESS, _MAX_PROCESSES) - 1)


def index_shared(tree: Tree, files: frozenset[str], paths: list[str], workers: int) -> Batch:
    """Like `index_batch`. The share of a worker that fails, whatever the cause, is done here."""
    if not isinstance(tree, Checkout):  # a worker can only read files on disk
        return index_batch(tree, files, paths)
    # Neighbours import the same modules, so they stay together, in runs short enough to even out.
    head_start = min(_FILES_PER_PROCESS, len(paths) // 2)  # done here while the workers start
    own = paths[:head_start]
    others: list[list[str]] = [[] for _ in range(workers)]
    shares = [own, *others]
    for run, start in enumerate(range(head_start, len(paths), _RUN_LENGTH)):
        shares[run % len(shares)] += paths[start : start + _RUN_LENGTH]
    with ExitStack() as running:
        answers = [running.enter_context(_worker(tree, files, share)) for share in others]
        # At the end, this process has only workers to wait for.
        with collecting_once() if workers else nullcontext():
            batch = index_batch(tree, files, own)
        for share, answer in zip(others, answers, strict=True):
            batch.update(answer() or index_batch(tree, files, share))
    return batch


@contextmanager
def _worker(
    checkout: Checkout, files: frozenset[str], paths: list[str]
) -> Iterator[Callable[[], Batch | None]]:
    """Start a worker, and give a function that waits for its answer."""
    from site import getsitepackages
    from subprocess import DEVNULL, PIPE, Popen
    from tempfile import TemporaryFile

    # -I and -S keep the repository in hand off the path, and run no installed `.pth` file.
    options = ["-I", "-S", "-B"] if sys.dont_write_bytecode else ["-I", "-S"]
    packages = [str(Path(__file__).parents[2]), *getsitepackages()]
    command = [sys.executable, *options, "-c", _PROGRAM, *packages]
    try:
        with TemporaryFile() as request:  # a pipe would hold this process up until it was read
            seconds = deadline.seconds_left()
            marshal.dump((str(checkout.root), "\0".join(files), paths, seconds), request)
            request.seek(0)
            process = Popen(command, stdin=request, stdout=PIPE, stderr=DEVNULL)
    except OSError:
        yield lambda: None
        return

    def answer() -> Batch | None:
        output, _ = process.communicate()
        return Batch.from_plain(marshal.loads(output)) if process.returncode == 0 else None

    with process:
        try:
            yield answer
        finally:
            process.kill()


def serve() -> None:
    gc.disable()  # the process is short-lived and makes no cycles worth collecting
    root, files, paths, seconds = marshal.loads(sys.stdin.buffer.read())
    with deadline.within(seconds):
        batch = index_batch(Checkout(root), frozenset(files.split("\0")), paths)
    marshal.dump(batch.to_plain(), sys.stdout.buffer)
    sys.stdout.buffer.flush()
    os._exit(0)  # the parent is waiting, and freeing every object takes a while
