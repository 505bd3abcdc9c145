"""Reading the values of package.json and tsconfig.json, however wrong their contents are."""

from collections.abc import Iterable, Iterator
from typing import Any

# What the compiler matches in `exports` and `imports`, unless it is told of more.
_USUAL_CONDITIONS = ("types", "node", "import", "require", "default")


def table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> Iterator[str]:
    """Yield every string in a value, in order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def targets(value: Any) -> Iterator[str]:
    """Yield every target of a path or an export, starting with those of the usual conditions."""
    if isinstance(value, dict):
        for condition in sorted(value, key=lambda key: key not in _USUAL_CONDITIONS):
            yield from targets(value[condition])
    else:
        yield from strings(value)


def substitute(patterns: dict[str, Any], specifier: str) -> Iterable[str]:
    """Return the targets of the key `specifier`, or else of the longest `*` key that fits it."""
    if specifier in patterns:
        return targets(patterns[specifier])
    fits = []
    for key in patterns:
        head, star, tail = key.partition("*")
        rest = specifier[len(head) :]
        if star and specifier.startswith(head) and rest.endswith(tail):
            fits.append((len(head), len(key), key, rest.removesuffix(tail)))
    if not fits:
        return ()
    *_, key, matched = max(fits)
    return [target.replace("*", matched) for target in targets(patterns[key])]
