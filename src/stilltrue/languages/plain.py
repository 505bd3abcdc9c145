"""The outline of a file in no known language, and the base of those that need little more."""

from functools import cached_property
from typing import TYPE_CHECKING

from stilltrue.languages.outline import Outline

if TYPE_CHECKING:
    from stilltrue.languages.semantics import Semantics
    from stilltrue.languages.usage import Usage


class PlainOutline(Outline):
    """An outline with the general `Semantics` and `Usage`, which load when first asked for."""

    @cached_property
    def semantics(self) -> "Semantics":
        from stilltrue.languages.semantics import Semantics

        return Semantics()

    @cached_property
    def usage(self) -> "Usage":
        from stilltrue.languages.usage import Usage

        return Usage(self)
