"""What Java and Kotlin share: their packages, their imports and their build tools."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stilltrue.languages.cases import CaseSupport
    from stilltrue.languages.imports import ImportSupport


def case_support() -> "CaseSupport":
    from stilltrue.languages.jvm.cases import SUPPORT

    return SUPPORT


def import_support() -> "ImportSupport":
    from stilltrue.languages.imports import ImportSupport
    from stilltrue.languages.jvm import resolver, scanner, testing

    return ImportSupport(scanner.scan, resolver.JvmResolver, testing.is_test, scanner.declarations)
