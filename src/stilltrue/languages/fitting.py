"""What a function takes, what a call passes, and whether the two can fit, in any language."""

from typing import Literal, NamedTuple


class Parameter(NamedTuple):
    """One parameter that takes one argument."""

    name: str
    """The name by which a call may pass it, or else the one that it has inside."""
    is_required: bool = True
    by_position: bool = True
    by_name: bool = False


class Signature(NamedTuple):
    """What one overload of a function takes."""

    parameters: tuple[Parameter, ...] = ()
    more_by_position: bool = False
    """Whether any number of further arguments may follow."""
    more_by_name: bool = False
    has_receiver: bool = False
    """Whether a call through its type must pass the object first. That is not in `parameters`."""
    names_as_one: bool = False
    """Whether named arguments arrive together as one more by position, as a Ruby hash does."""
    is_async: bool = False
    is_override: bool = False
    """Whether the code says that it overrides a method, so that it must."""
    is_abstract: bool = False
    is_extension: bool = False
    """Whether it adds a method to a type that is declared elsewhere."""

    @property
    def shortest_call(self) -> "Arguments":
        required = [each for each in self.parameters if each.is_required]
        return _call_with(required)

    @property
    def longest_call(self) -> "Arguments":
        return _call_with(list(self.parameters))


class Arguments(NamedTuple):
    """What one call passes."""

    positional: int = 0
    names: tuple[str, ...] = ()
    is_spread: bool = False
    """Whether it passes further arguments that cannot be counted, as `f(*rest)` does."""
    closures: int = 0
    """How many closures follow the brackets. Each may fill any parameter."""
    may_exceed: bool = False
    """Whether arguments that have no parameter are let pass, as in PHP."""


Matching = Literal["same", "every call", "some call", "no more required", "free"]
"""What a language asks of an override's parameters, beside those of the method it overrides."""


def misfit(signature: Signature, arguments: Arguments) -> str:
    """Say why a call surely cannot fit, as in "passes no `rate`", or return "" if it may."""
    if signature.names_as_one and arguments.names:
        arguments = arguments._replace(positional=arguments.positional + 1, names=())
    slots = [each for each in signature.parameters if each.by_position]
    named = {each.name for each in signature.parameters if each.by_name}
    filled = slots[: arguments.positional]
    unknown = [name for name in arguments.names if name not in named]
    if unknown and not signature.more_by_name:
        return f"passes `{unknown[0]}`, which it does not take"
    if arguments.positional > len(slots) and not (
        signature.more_by_position or arguments.may_exceed
    ):
        return f"passes {_counted(arguments.positional)} by position, and it takes {len(slots)}"
    if twice := [each.name for each in filled if each.by_name and each.name in arguments.names]:
        return f"passes `{twice[0]}` twice"
    rest = (each for each in signature.parameters if not any(each is it for it in filled))
    empty = [each for each in rest if not (each.by_name and each.name in arguments.names)]
    if arguments.closures > len(empty) and not signature.more_by_position:
        return "passes a closure, which it does not take"
    missing = [each for each in empty if each.is_required]
    # Ruby fills `b` first in `def f(a = 1, b)`.
    spare = sum(not (each.is_required or each.by_name) for each in filled)
    excused = arguments.closures + min(spare, sum(not each.by_name for each in missing))
    if len(missing) > excused and not arguments.is_spread:
        return f"passes no `{missing[0].name}`" if missing[0].name else "passes too few arguments"
    return ""


def can_override(override: Signature, base: Signature, matching: Matching) -> bool:
    """Return whether a method's parameters let it stand in for another."""
    calls = base.shortest_call, base.longest_call
    match matching:
        case "same":
            return _labels(override) == _labels(base)
        case "every call":
            return not any(misfit(override, call) for call in calls)
        case "some call":
            return base.more_by_position or not all(misfit(override, call) for call in calls)
        case "no more required":
            return base.more_by_position or override.shortest_call[0] <= len(base.parameters)
    return True


def _labels(signature: Signature) -> list[str]:
    return ["" if each.by_position else each.name for each in signature.parameters]


def _call_with(parameters: list[Parameter]) -> Arguments:
    names = tuple(each.name for each in parameters if not each.by_position)
    return Arguments(len(parameters) - len(names), names)


def _counted(arguments: int) -> str:
    return f"{arguments} argument{'' if arguments == 1 else 's'}"
