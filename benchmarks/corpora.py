"""Real code for the benchmarks, fetched once into the user's cache folder.

Set STILLTRUE_CORPORA to keep it elsewhere. Benchmarks share these folders: copy one to edit it.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs


def sdist(name: str, version: str) -> Path:
    """The top folder of a source distribution from PyPI."""
    return cached(f"{name}-{version}-sdist", lambda to: _pip(to, name, version, "--no-binary"))


def wheel(name: str, version: str) -> Path:
    """An unpacked wheel from PyPI, whichever Python it is for."""
    return cached(f"{name}-{version}-wheel", lambda to: _pip(to, name, version, "--only-binary"))


def npm_package(name: str, version: str) -> Path:
    """The files of a package from npm, without its dependencies."""

    def fetch(scratch: Path) -> Path:
        _run(scratch, "npm", "pack", "--silent", f"{name}@{version}")
        return _unpack(scratch)

    return cached(f"{name}-{version}-npm", fetch)


def npm_tools(*requirements: str) -> Path:
    """A folder whose node_modules holds the given `name@version` packages."""

    def fetch(scratch: Path) -> Path:
        (folder := scratch / "tools").mkdir()
        _run(folder, "npm", "install", "--prefix=.", "--ignore-scripts", "--silent", *requirements)
        return folder

    return cached("+".join(requirements), fetch)


def python_tools(*requirements: str) -> Path:
    """A folder for the import path that holds the given `name==version` packages."""

    def fetch(scratch: Path) -> Path:
        options = ["--quiet", "--compile-bytecode", f"--python={sys.executable}", "--target=tools"]
        _run(scratch, "uv", "pip", "install", *options, *requirements)
        return scratch / "tools"

    return cached("+".join([sys.implementation.cache_tag, *requirements]), fetch)


def git_clone(url: str, commit: str) -> Path:
    """A work tree of one commit."""

    def fetch(scratch: Path) -> Path:
        (folder := scratch / "clone").mkdir()
        _run(folder, "git", "init", "--quiet")
        _run(folder, "git", "fetch", "--quiet", "--depth=1", url, commit)
        _run(folder, "git", "checkout", "--quiet", "FETCH_HEAD")
        return folder

    return cached(f"{Path(url).stem}-{commit[:12]}", fetch)


def cached(name: str, fetch: Callable[[Path], Path]) -> Path:
    """The folder that `fetch` makes inside a scratch folder, kept under `name`."""
    home = os.environ.get("STILLTRUE_CORPORA") or platformdirs.user_cache_dir("stilltrue-corpora")
    folder = Path(home, name.replace("/", "+"))
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Renamed into place, so that an interrupted download is never taken for a corpus.
        with TemporaryDirectory(dir=home) as scratch:
            fetched = fetch(Path(scratch))
            if not folder.exists():  # another benchmark may have fetched it meanwhile
                fetched.rename(folder)
    return folder


def _pip(scratch: Path, name: str, version: str, form: str) -> Path:
    options = ["--quiet", "--no-deps", "--ignore-requires-python", f"{form}={name}"]
    _run(scratch, "uv", "tool", "run", "pip", "download", *options, f"{name}=={version}")
    return _unpack(scratch)


def _unpack(scratch: Path) -> Path:
    """The contents of the one archive in `scratch`."""
    (archive,) = scratch.iterdir()
    unpacked = scratch / "unpacked"
    if archive.suffix == ".whl":
        shutil.unpack_archive(archive, unpacked, "zip")
        return unpacked
    shutil.unpack_archive(archive, unpacked, filter="data")
    (top,) = unpacked.iterdir()
    return top


def _run(folder: Path, program: str, *arguments: str) -> None:
    command = [shutil.which(program) or program, *arguments]
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
