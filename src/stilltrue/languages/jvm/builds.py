"""Where a file stands in a Maven or Gradle build."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from stilltrue.languages.imports import Project, folder_of, inside, upwards
from stilltrue.languages.settings import read_settings_text, read_xml

GRADLE_SETTINGS = ("settings.gradle.kts", "settings.gradle")
GRADLE_FILES = ("build.gradle.kts", "build.gradle")
POM = "pom.xml"

_SOURCE_SET = re.compile(r"(?:^|/)src/([^/]+)/(?:java|kotlin|groovy|scala)/")
_TEST_SET = re.compile(r"test(?![a-z])|tests$|it$|.*[a-z](?:Test|-test)")
_MODULE_MENTION = re.compile(
    r"""<artifactId>\s*+([\w.-]++)|project\s*+\([^()"']*+["']([\w:.-]++)|\bprojects\.([\w.]++)"""
)
_POM_PARENT = re.compile(r"<parent>[^<]*+(?:<(?!/?parent>)[^<]*+)*+</parent>")


def source_set(path: str) -> str:
    """`test` for `app/src/test/java/A.java`, and "" for a file outside the usual layout."""
    found = _SOURCE_SET.search(path)
    return found[1] if found else ""


def is_test_code(path: str) -> bool:
    if name := source_set(path):
        return bool(_TEST_SET.match(name))
    return not {"test", "tests", "javatests"}.isdisjoint(path.split("/")[:-1])


class Builds:
    """The modules of a project, each known by its folder."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._module_of_folder = cache(self._find_module)
        self._mentions = cache(self._find_mentions)
        self._names = cache(self._find_names)
        self.pom = cache(lambda folder: read_xml(project, inside(folder, POM)))
        self.needs = cache(self._needs)

    @cached_property
    def multiplatform(self) -> set[str]:
        """The modules that are laid out for Kotlin Multiplatform."""
        files = self._project.files
        return {self.module_of(f) for f in files if source_set(f).endswith(("Main", "commonTest"))}

    def module_of(self, path: str) -> str:
        return self._module_of_folder(folder_of(path))

    def file_in(self, folder: str, names: Iterable[str]) -> str | None:
        """The first of those files that the folder has."""
        paths = (inside(folder, name) for name in names)
        return next((path for path in paths if path in self._project.files), None)

    def _find_module(self, folder: str) -> str:
        if layout := _SOURCE_SET.search(f"{folder}/"):
            return folder[: layout.start()]
        return next((f for f in upwards(folder) if self.file_in(f, (POM, *GRADLE_FILES))), "")

    def _needs(self, module: str, other: str) -> bool:
        """Whether the build file of `module` names `other`."""
        return not self._names(other).isdisjoint(self._mentions(module))

    def _find_names(self, module: str) -> set[str]:
        own_artifact = self._mentions(module)[:1] if self.file_in(module, [POM]) else []
        return {_plain(module.rpartition("/")[2]), *own_artifact}

    def _find_mentions(self, module: str) -> list[str]:
        script = self.file_in(module, GRADLE_FILES) or ""
        text = _POM_PARENT.sub("", self.pom(module)) or read_settings_text(self._project, script)
        return [
            _plain(artifact or path.rpartition(":")[2] or accessor.rpartition(".")[2])
            for artifact, path, accessor in _MODULE_MENTION.findall(text)
        ]


def _plain(name: str) -> str:
    """The same for `shop-core` and for `shopCore`, which is how Gradle's accessors spell it."""
    return re.sub(r"[-_]", "", name).lower()
