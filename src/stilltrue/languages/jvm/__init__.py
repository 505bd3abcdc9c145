"""What Java and Kotlin share: their packages, their imports and their build tools."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport


def accessor_names(member: str) -> list[str]:
    """Return Java's names for a Kotlin property, or Kotlin's for a Java getter or setter."""
    if not (accessor := re.fullmatch(r"(get|set|is)([A-Z]\w*)", member)):
        acronym = re.sub(r"^[a-z]+", lambda start: start[0].upper(), member)
        names = dict.fromkeys((member[:1].upper() + member[1:], acronym))
        return [prefix + name for prefix in ("get", "set") for name in names]
    prefix, rest = accessor.groups()
    if prefix == "is":
        return [f"set{rest}"]
    # Kotlin reads `getURLPath` as `urlPath`.
    name = re.sub(r"^[A-Z]+(?![a-z])|^[A-Z]", lambda start: start[0].lower(), rest)
    return [name, f"is{rest}"] if prefix == "set" else [name]


def case_support() -> "CaseSupport":
    from stilltrue.languages.jvm.cases import SUPPORT

    return SUPPORT


def import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.jvm import resolver, scanner, testing

    return ImportSupport(scanner.scan, resolver.JvmResolver, testing.is_test, scanner.declarations)
