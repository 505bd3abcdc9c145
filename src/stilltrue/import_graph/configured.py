"""What runners' settings say about tests, which is read on the first question about tests."""

from stilltrue.languages.imports import ConfiguredTests, Project
from stilltrue.languages.registry import language_of, one_of_each_extension
from stilltrue.languages.support import support_of

Configured = dict[str, ConfiguredTests]
"""By family of languages."""


def configured_tests(project: Project) -> Configured:
    """Read the settings for each family that has files in a project."""
    readers = {
        language.family: support.configured_tests
        for path in one_of_each_extension(project.files)
        if (language := language_of(path)) and (support := support_of(path))
    }
    found = {}
    for family, read in readers.items():
        if read:
            faults: dict[str, str] = {}
            tests = read(project._replace(note_fault=faults.__setitem__))
            found[family] = tests._replace(faults=faults)
    return found
