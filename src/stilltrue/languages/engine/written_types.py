"""What a written type says of a value. The engine's languages spell types much alike."""

import re
from collections.abc import Iterator

from stilltrue.languages.engine.grammar import words
from stilltrue.languages.engine.sites import type_name
from stilltrue.languages.outline import Chain

INFERRED = words("var auto _")
CONTAINER_METHODS = {
    **dict.fromkeys(words("unwrap expect orElseThrow front back at First Last Single"), 0),
    **dict.fromkeys(words("iter iter_mut into_iter as_ref as_mut values context with_context"), 1),
}
_POINTERS = words("Box Rc Arc unique_ptr shared_ptr Task ValueTask Nullable")
_CONTAINERS = words(
    "Option Optional Result Vec VecDeque vector Array List ArrayList MutableList IList Set HashSet "
    "Collection Iterable IEnumerable IReadOnlyList"
)
_ARRAY = re.compile(
    r"(?:&(?:mut )?)?\[(?P<inside>(?:[^:;]|::)+)(?:;.*)?\]\??|(?P<before>.+)\[\]\??"
)
_ARGUMENTS = re.compile(r"[^<]++<(.+)>\W*+")
_MAX_LENGTH = 300


def named_types(text: str, nesting: int = 0) -> Iterator[tuple[Chain, int]]:
    """Yield each type that a value may have, with how many lists or optionals are around it."""
    for written in " ".join(text[:_MAX_LENGTH].split()).split("|"):
        chain, arguments = type_name(written), _ARGUMENTS.fullmatch(written)
        if array := _ARRAY.fullmatch(written):
            yield (), nesting
            yield from named_types(array["inside"] or array["before"], nesting + 1)
        elif arguments and _POINTERS.intersection(chain[-1:]):
            yield from named_types(arguments[1], nesting)
        elif written.startswith(("[", "(")):  # a map, a tuple or a function
            yield (), nesting
        elif chain != ("null",):
            yield chain, nesting  # the project may extend a container, or have one of that name
            if arguments and _CONTAINERS.intersection(chain[-1:]):
                yield from named_types(arguments[1], nesting + 1)
