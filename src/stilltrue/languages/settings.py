"""Reads a project's files of settings. One that cannot be parsed is noted as a fault.

Each parser is imported when it is needed, since a hook pays for every import.
"""

from typing import Any

from stilltrue.checkout.jsonc import parse_json
from stilltrue.languages.imports import Project


def read_settings_text(project: Project, path: str) -> str:
    """Return a file's text, which is empty if the project has no such file."""
    text = project.read(path) if path in project.files else ""
    if text is None:
        project.note_fault(path, "unreadable")
    return text or ""


def read_json(project: Project, path: str) -> dict[str, Any]:
    """Return the object in a JSON file, which may have comments. It is empty if there is none."""
    text = read_settings_text(project, path)
    value = parse_json(text) if text else {}
    if isinstance(value, dict):
        return value
    project.note_fault(path, "not valid JSON" if value is None else "not a JSON object")
    return {}


def read_toml(project: Project, path: str) -> dict[str, Any]:
    """Return a TOML document, which is empty if there is none."""
    if not (text := read_settings_text(project, path)):
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        project.note_fault(path, "not valid TOML")
        return {}


def read_yaml(project: Project, path: str) -> Any:
    """Return a YAML document, in which every scalar is a string and no tag is acted on."""
    import yaml

    try:
        return yaml.load(read_settings_text(project, path), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        project.note_fault(path, "not valid YAML")
        return {}


def read_ini(project: Project, path: str, *sections: str) -> list[tuple[str, str]]:
    """Return the keys and values in these sections, as far as the file is valid."""
    import configparser

    parser = configparser.RawConfigParser(strict=False, allow_no_value=True)
    try:
        parser.read_string(read_settings_text(project, path))
    except (configparser.Error, AttributeError):  # a lone key with an indented line below
        project.note_fault(path, "not valid INI")
    items = (item for name in filter(parser.has_section, sections) for item in parser.items(name))
    return [(key, value) for key, value in items if isinstance(value, str)]


def read_xml(project: Project, path: str) -> str:
    """Return an XML file's text to be searched, even if it is not valid."""
    if text := read_settings_text(project, path).strip():
        from xml.parsers import expat

        parser = expat.ParserCreate()
        parser.UseForeignDTD(True)  # Maven takes HTML's entities. No DTD is fetched
        try:
            parser.Parse(text, True)
        except expat.ExpatError:
            project.note_fault(path, "not valid XML")
    return text
