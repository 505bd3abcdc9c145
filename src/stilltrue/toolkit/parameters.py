"""One parameter of a function, as a model is offered it."""

import inspect
import sys
from collections.abc import Callable, Iterator
from inspect import Parameter
from types import SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import AliasChoices, AliasPath, Field
from pydantic.fields import FieldInfo

from stilltrue.errors import InvalidInputError
from stilltrue.toolkit.typed_dicts import with_backported_typed_dicts


class OfferedParameter:
    """A parameter with all that its annotation, its default and the docstring say of it."""

    def __init__(self, parameter: Parameter, declared: Callable[..., Any], note: str) -> None:
        self.parameter = parameter
        annotation = _annotation(parameter, declared)
        default = parameter.default
        if isinstance(default, FieldInfo):
            annotation, default = Annotated[annotation, default], Parameter.empty
        written = FieldInfo.from_annotation(annotation)

        self.names = list(dict.fromkeys([*_aliases(parameter, written), parameter.name]))
        """The first is the one in the schema. The others are accepted too."""
        self.is_required = default is Parameter.empty and written.is_required()
        texts = [*_texts_in(annotation), written.description, note]
        self.description = " ".join(dict.fromkeys(filter(None, texts)))
        named: Any = Annotated[annotation, Field(validation_alias=AliasChoices(*self.names))]
        self.field: Any = named if default is Parameter.empty else (named, default)


def _annotation(parameter: Parameter, declared: Callable[..., Any]) -> Any:
    """Resolved alone, so that a return type imported only for type checkers does no harm."""
    if parameter.annotation is Parameter.empty:
        return Any
    original = inspect.unwrap(declared)
    names = getattr(original, "__globals__", None) or vars(sys.modules[original.__module__])
    holder = SimpleNamespace(__annotations__={"it": parameter.annotation})
    return with_backported_typed_dicts(get_type_hints(holder, names, include_extras=True)["it"])


def _aliases(parameter: Parameter, written: FieldInfo) -> Iterator[str]:
    given = written.validation_alias or written.alias
    for alias in given.choices if isinstance(given, AliasChoices) else filter(None, [given]):
        if isinstance(alias, AliasPath):
            raise InvalidInputError(
                f"No schema describes the AliasPath of {parameter.name}. Give it a plain alias."
            )
        yield alias


def _texts_in(annotation: Any) -> Iterator[str]:
    """Yield the strings and `Doc`s of an `Annotated` type, which may be optional."""
    if get_origin(annotation) is Annotated:
        inner, *extras = get_args(annotation)
        yield from _texts_in(inner)
        texts = (getattr(extra, "documentation", extra) for extra in extras)
        yield from (text for text in texts if isinstance(text, str))
    elif get_origin(annotation) in (Union, UnionType):
        for member in get_args(annotation):
            yield from _texts_in(member)
