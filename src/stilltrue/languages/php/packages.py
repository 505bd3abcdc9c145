"""What `composer.json` and PHPUnit's settings say, and the commands that run PHP's tests."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import Any

from stilltrue.languages.cases import Case
from stilltrue.languages.commands import Command, batches, nearest_with, path_argument
from stilltrue.languages.imports import Project, folder_of, inside, joined, upwards
from stilltrue.languages.php.scanner import FUNCTION, declarations, is_pest_test
from stilltrue.languages.settings import read_json, read_xml

COMPOSER = "composer.json"
_SETTINGS = ("phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist")
_XML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_SUITE = re.compile(r"<testsuite\b.*?(?:</testsuite>|\Z)", re.DOTALL)
_SUITE_PART = re.compile(r"<(directory|file)\b([^<>]*+)>([^<]*+)")
_SUFFIX = re.compile(r"""suffix=["']([^"']*+)""")
_BOOTSTRAP = re.compile(r"""\bbootstrap=["']([^"']++)""")
_CLASS = re.compile(r"""[cC]lass=["']([\w\\]++)""")


class ComposerPackages:
    """The Composer packages and PHPUnit suites of a project, each known by its folder."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._nearest_with = cache(partial(nearest_with, project))
        self._manifest = cache(lambda folder: read_json(project, inside(folder, COMPOSER)))
        self._settings = cache(self._read_settings)
        self._patterns = cache(self._read_patterns)

    def package_of(self, path: str) -> str:
        return self._nearest_with(folder_of(path), (COMPOSER,)) or ""

    def loaded_before(self, test: str) -> Iterator[str]:
        """Yield the files that Composer and the runner load before any test."""
        for folder in upwards(folder_of(test)):
            yield from (joined(folder, file) for file in _BOOTSTRAP.findall(self._settings(folder)))
            yield from (
                inside(folder, name) for name in ("Pest.php", "Helpers.php", "Datasets.php")
            )
            for key in ("autoload", "autoload-dev"):
                files = self._section(folder, key).get("files")
                for file in files if isinstance(files, list) else ():
                    yield joined(folder, str(file))

    def extensions(self, test: str) -> list[str]:
        """Return the classes that the runner's settings name, such as listeners."""
        return _CLASS.findall(self._settings(self._suite_of(test)))

    def autoloaded_name(self, file: str) -> tuple[str, str] | None:
        """Return the namespace and the name for which Composer's PSR-4 rules load a file."""
        package = self.package_of(file)
        for key in ("autoload", "autoload-dev"):
            rules = self._section(package, key).get("psr-4")
            for prefix, folders in rules.items() if isinstance(rules, dict) else ():
                for folder in folders if isinstance(folders, list) else [folders]:
                    if (root := joined(package, str(folder))) in upwards(folder_of(file)):
                        names = [*prefix.split("\\"), *file[len(root) : -len(".php")].split("/")]
                        return ".".join(filter(None, names[:-1])), names[-1]
        return None

    def is_in_suite(self, path: str) -> bool | None:
        """Return whether PHPUnit's settings take a file for a test; None if they list no tests."""
        patterns = self._patterns(self._suite_of(path))
        return any(fnmatchcase(path, each) for each in patterns) if patterns else None

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        groups: dict[str, list[Case]] = {}
        for case in cases:
            groups.setdefault(self._suite_of(case.path), []).append(case)
        for folder, own in groups.items():
            program = self._program(folder)
            files = dict.fromkeys(path_argument(folder, case.path) for case in own)
            if program.endswith("pest"):
                yield from (Command(folder, (program, *batch)) for batch in batches(files))
            elif self._patterns(folder) and all(names := [*map(self._filter, own)]):
                for batch in batches(names):
                    yield Command(folder, (program, "--filter", rf"/\b(?:{'|'.join(batch)})/"))
            else:  # PHPUnit 9 takes one path
                yield from (Command(folder, (program, file)) for file in files)

    def _filter(self, case: Case) -> str:
        """Return a regular expression for a case's name, or "" if only its file can be named."""
        source = self._project.read(case.path) or ""
        if not case.path.endswith(".php") or is_pest_test(source):
            return ""
        if case.names[1:] and "@depends" not in source and "#[Depends" not in source:
            return rf"{case.names[-2]}::{case.names[-1]}\b"
        names = (name for _, name in declarations(case.path, source) if name[0] != FUNCTION)
        return "|".join(f"{name}::" for name in names)

    def _program(self, folder: str) -> str:
        for package in upwards(folder):
            if needs := self._section(package, "require-dev"):
                name = "phpunit"
                if any(each.startswith("pestphp/") for each in needs):
                    name = "pest"
                elif "symfony/phpunit-bridge" in needs and "phpunit/phpunit" not in needs:
                    name = "simple-phpunit"
                config = self._section(package, "config")
                programs = config.get("bin-dir") or f"{config.get('vendor-dir', 'vendor')}/bin"
                return posixpath.relpath(f"/{joined(package, str(programs))}/{name}", f"/{folder}")
        return "phpunit"

    def _suite_of(self, path: str) -> str:
        folder = self._nearest_with(folder_of(path), _SETTINGS)
        return self.package_of(path) if folder is None else folder

    def _section(self, folder: str, key: str) -> dict[str, Any]:
        section = self._manifest(folder).get(key)
        return section if isinstance(section, dict) else {}

    def _read_settings(self, folder: str) -> str:
        texts = (read_xml(self._project, inside(folder, name)) for name in _SETTINGS)
        return _XML_COMMENT.sub("", next(filter(None, texts), ""))

    def _read_patterns(self, folder: str) -> list[str]:
        patterns = []
        suites = "".join(_SUITE.findall(self._settings(folder)))
        for kind, attributes, written in _SUITE_PART.findall(suites):
            path = joined(folder, written.strip()).replace("[", "[[]")
            suffix = next(iter(_SUFFIX.findall(attributes)), "Test.php")
            patterns.append(path if kind == "file" else inside(path, f"*{suffix}"))
        return patterns
