"""Finds what a Java or Kotlin file declares, what it imports, and the names that its code uses."""

import re
from collections.abc import Iterator

from stilltrue.languages.imports import MENTIONED, Declaration, Found, Import, with_lines
from stilltrue.languages.jvm.code import code_of, is_kotlin, top_level
from stilltrue.languages.namespaces import MAX_SEGMENTS, MEMBER, NAME, NAMESPACE, OPERATOR

_DOTTED = r"[\w$]++(?:\s*+\.\s*+[\w$]++)*+"
_TOKEN = re.compile(
    rf"""(?<![\w$])(?:
        (?P<package>package)\s++{_DOTTED}
        |import\s++(?:static\s++)?(?P<imported>{_DOTTED})
            (?:\s*+\.\s*+(?P<star>\*)|[ \t]++as\s++(?P<alias>\w++))?
        |(?P<name>(?!\d){_DOTTED})
    )|(?<!\.)\.\s*+(?P<member>(?!\d){_DOTTED})""",
    re.VERBOSE,
)
_PACKAGE = re.compile(rf"\bpackage\s++({_DOTTED})")
_JAVA_TYPE = re.compile(r"(?<![\w$.])(?:class|interface|enum|record)\s++([\w$]++)")
_KOTLIN_TYPE = re.compile(r"(?<![\w:])(?:class|interface|object|typealias)[ \t]++(\w++)")
_KOTLIN_DECLARATION = re.compile(
    r"(?<![\w:])(?P<modifiers>(?:[a-z]++[ \t]++){0,6}?)"
    r"(?:(?:class|(?:fun\s++)?interface|object|typealias)\s++(?P<type>\w++)"
    r"|(?:fun|val|var)\b(?=(?P<head>(?:[^(={;\n]|\(\)(?=\??\.|\s?->)){1,300}+)))"
)
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*+>")
_DECLARED_NAME = re.compile(r"(?:[^:]*\.)?\s*+(\w++)")
_JVM_NAME = re.compile(r'@file\s*+:[\s\[]*+(?:kotlin\.jvm\.)?JvmName\s*+\(\s*+"(\w++)"')


def scan(path: str, source: str) -> list[Import]:
    text, quoted_classes = code_of(path, source)
    kotlin = is_kotlin(path)
    bound = set((_KOTLIN_TYPE if kotlin else _JAVA_TYPE).findall(text))
    if not kotlin:  # in `class A implements B { class B {} }`, the first B is another file's
        bound.difference_update(re.findall(r"[\w$]++", top_level(text)))
    seen: set[str | tuple[str, int]] = set()
    found: list[Found] = []
    for token in _TOKEN.finditer(text):
        if token["imported"]:
            segments = _segments(token["imported"])
            name = token["star"] or segments.pop()
            if not (kotlin and name[0].islower()):  # a function can have overloads elsewhere
                bound.add(token["alias"] or name)
            taken = f"{name} as {token['alias']}" if token["alias"] else name
            found.append((token.start(), ".".join(segments), (taken,), 0))
        elif not token["package"] and token[0] not in seen:
            seen.add(token[0])
            for use in _uses(token, kotlin):
                dotted, flag = use
                if use not in seen and dotted.partition(".")[0] not in bound:
                    seen.add(use)
                    found.append((token.start(), dotted, (), flag))
    found += ((offset, name, (), MENTIONED) for offset, name in quoted_classes.items())
    return with_lines(source, [(0, package_of(text), (), NAMESPACE), *sorted(found)])


def declarations(path: str, source: str) -> list[Declaration]:
    """The top-level names that other files can use, each as its package and the name."""
    text = code_of(path, source).text
    package, outermost = package_of(text), top_level(text)
    names = (
        _kotlin_names(path, source, outermost) if is_kotlin(path) else _JAVA_TYPE.findall(outermost)
    )
    return [(package, name) for name in sorted(set(names))]


def package_of(code: str) -> str:
    found = _PACKAGE.search(code)
    return ".".join(_segments(found[1])) if found else ""


def _segments(dotted: str) -> list[str]:
    return "".join(dotted.split()).split(".")


def _uses(token: re.Match[str], kotlin: bool) -> Iterator[tuple[str, int]]:
    segments = _segments(token["name"] or token["member"])
    if kotlin:
        if token["name"]:
            yield ".".join(segments[:MAX_SEGMENTS]), NAME
        yield from ((member, MEMBER) for member in segments[1 if token["name"] else 0 :])
    elif token["name"]:
        # Java reaches another file only through a type, and those don't start in lower case.
        for count, segment in enumerate(segments[:MAX_SEGMENTS], 1):
            if not segment[0].islower():
                yield ".".join(segments[:count]), NAME
                return


def _kotlin_names(path: str, source: str, outermost: str) -> Iterator[str]:
    for declaration in _KOTLIN_DECLARATION.finditer(outermost):
        modifiers = declaration["modifiers"].split()
        if "private" in modifiers:
            continue
        if declaration["type"]:
            yield declaration["type"]
        elif name := _DECLARED_NAME.match(_without_type_arguments(declaration["head"])):
            yield name[1]
            yield _class_for_java(path)
            if OPERATOR in modifiers:
                yield OPERATOR
    yield from _JVM_NAME.findall(source)


def _without_type_arguments(head: str) -> str:
    head, count = head.replace("->", "").partition(" by ")[0], 1
    while count:
        head, count = _TYPE_ARGUMENTS.subn("", head)
    return head


def _class_for_java(path: str) -> str:
    """Java sees the top-level functions of `prices.kt` in a class `PricesKt`."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return f"{stem[:1].upper()}{stem[1:]}Kt"
