"""What redaction misses of the tokens that a maintained scanner finds, and what it takes wrongly.

    uv run benchmarks/redaction.py [DATA] [--show]

Tokens are made up from the patterns of Kingfisher's rules, and count if Kingfisher finds them. It
only scans: no token is sent anywhere. DATA is laid out as for recall_quality.py.
"""

import argparse
import json
import random
import re
import string
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from re import _parser

from corpora import python_tools, wheel
from kingfisher_sdk import Rules, Scanner

from stilltrue.checkout.folders import caches_folder
from stilltrue.redaction import MARK, redact, redact_new

Redact = Callable[[str], str]

TRIES_PER_RULE = 20
SETTINGS = {"in a sentence": "Staging uses {token} for now.", "after a name": "{name}={token}"}
FORMS = (
    "DB_PASSWORD_PROD={}",
    "SECRET_KEY_BASE={}",
    "deploy --api-key {}",
    "ENV API_TOKEN {}",
    "CREATE ROLE app WITH PASSWORD '{}'",
    "git clone https://{}@git.internal/shop",
    r"{{\"password\": \"{}\"}}",
    "PASSWORD=a;b${}",
    'password = "open {} sesame"',
    "curl -u admin:{} https://shop.internal",
    "<password>{}</password>",
    '{{"name": "API_TOKEN", "value": "{}"}}',
)
chance = random.Random(0)


def example_of(pattern: _parser.SubPattern) -> str:
    """Make up a text that a parsed regular expression is likely to match."""
    text = ""
    for kind, given in pattern:
        match str(kind):
            case "LITERAL":
                text += chr(given)
            case "IN":
                text += chance.choice(letters_in(given))
            case "ANY" | "NOT_LITERAL":
                text += chance.choice(string.ascii_letters)
            case "BRANCH":
                text += example_of(chance.choice(given[1]))
            case "SUBPATTERN":
                text += example_of(given[-1])
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, part = given
                count = chance.randint(least, min(most, least + 20))
                text += "".join(example_of(part) for _ in range(count))
    return text


def letters_in(members: list) -> str:
    categories = {"CATEGORY_DIGIT": string.digits, "CATEGORY_SPACE": " "}
    letters = ""
    for kind, given in members:
        match str(kind):
            case "NEGATE":
                return string.ascii_letters + string.digits
            case "LITERAL":
                letters += chr(given)
            case "RANGE":
                letters += "".join(map(chr, range(given[0], given[1] + 1)))
            case "CATEGORY":
                letters += categories.get(str(given), string.ascii_letters + string.digits)
    return letters


def tokens(rules: Rules, scanner: Scanner) -> Iterator[tuple[str, str]]:
    """Yield a rule's id and a token that it finds, for each rule that one can be made up for."""
    for rule in rules.metadata():
        pattern = rules.detail(rule["id"])["detection_regex"]
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = _parser.parse(pattern.replace("(?i)", "").replace(r"\z", "$"))
        except re.error:  # syntax that Python lacks
            continue
        for _ in range(TRIES_PER_RULE if rule["visible"] else 0):
            found = [
                each for each in scanner.scan(example_of(parsed)) if each.rule_id == rule["id"]
            ]
            if found:
                yield rule["id"], found[0].secret
                break


def kingfisher(scanner: Scanner) -> Redact:
    return lambda text: hiding(text, [each.secret for each in scanner.scan(text) if each.visible])


def detect_secrets() -> Redact:
    """Load Checkov's maintained fork. Its plugins are called directly, which verifies nothing."""
    sys.path.append(str(python_tools("bc-detect-secrets==1.5.52")))
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    kinds = get_mapping_from_secret_type_to_class()
    plugins = [plugin() for kind, plugin in kinds.items() if "Entropy" not in kind]
    return lambda text: hiding(
        text, [found for each in plugins for found in each.analyze_string(text)]
    )


def hiding(text: str, secrets: list[str]) -> str:
    for secret in filter(None, secrets):
        text = text.replace(secret, MARK)
    return text


def is_hidden(token: str, redacted: str) -> bool:
    """No twelve characters of it in a row may be left."""
    pieces = [token[start : start + 12] for start in range(max(len(token) - 11, 1))]
    return not any(piece in redacted for piece in pieces)


def secret_samples(rules: Rules, scanner: Scanner) -> dict[str, list[tuple[str, str]]]:
    """Give pairs of a text and the secret in it, by the kind of text."""
    samples = {setting: [] for setting in SETTINGS}
    for id, token in tokens(rules, scanner):
        name = re.sub(r"\W", "_", re.sub(r"^\w+\.(secrets/)?|\.\d+$", "", id)).upper()
        for setting, template in SETTINGS.items():
            text = template.format(name=name, token=token)
            if is_hidden(token, kingfisher(scanner)(text)):
                samples[setting].append((text, token))
    value = "".join(chance.choices(string.ascii_letters + string.digits, k=24))
    return samples | {"settings and commands": [(form.format(value), value) for form in FORMS]}


def ordinary_texts(data: Path | None) -> dict[str, list[str]]:
    texts = {}
    if data:
        files = sorted(data.glob("*/findings.jsonl"))
        lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
        texts["findings"] = [json.loads(line)["content"] for line in lines]
    for name, version in (("django", "5.2.1"), ("authlib", "1.6.0")):
        files = sorted(wheel(name, version).rglob("*.py"))
        texts[f"files of {name}"] = [file.read_text("utf-8") for file in files]
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--show", action="store_true", help="Print stilltrue's mistakes.")
    arguments = parser.parse_args()
    scanner = Scanner(rules := Rules(), base64=False)
    tools = {
        "stilltrue": redact,
        "with the extra": lambda text: redact_new(text, caches_folder()),
        "Kingfisher": kingfisher(scanner),
        "detect-secrets": detect_secrets(),
    }
    print(f"{len(rules.metadata())} rules\n| | {' | '.join(tools)} |")
    for setting, samples in secret_samples(rules, scanner).items():
        hidden = [[is_hidden(s, tool(text)) for text, s in samples] for tool in tools.values()]
        print(f"| hidden {setting}, of {len(samples)} |", *(f"{sum(each)} |" for each in hidden))
        for (text, _), is_gone in zip(samples, hidden[0], strict=True):
            if arguments.show and not is_gone:
                print(f"    missed: {redact(text)[:110]!r}")
    for kind, texts in ordinary_texts(arguments.data).items():
        cells = []
        for tool in tools.values():
            started = time.process_time()
            changed = sum(tool(text) != text for text in texts)
            cells.append(f"{changed} in {time.process_time() - started:.2f} s |")
        print(f"| changed, of {len(texts)} {kind} |", *cells)
        for text in texts if arguments.show else ():
            for line in set(text.splitlines()) - set(redact(text).splitlines()):
                print(f"    changed: {line.strip()[:150]!r}")


if __name__ == "__main__":
    main()
