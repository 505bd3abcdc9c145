"""How recall, the prompt hook and `similar` do on text that the model cannot read.

    uv run benchmarks/recall_languages.py [LANGUAGE...] [--database URL]

Findings and queries are Django's messages, as its translators wrote them. The model's cosine
between their English originals says which are alike and which are unrelated.
"""

import argparse
import gettext
import random
import re
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

from corpora import sdist

from stilltrue import CodebaseMemory
from stilltrue.agent_tools.prompts import matches
from stilltrue.search.embedding import OnnxEmbedder

LANGUAGES = ("en", "de", "es", "fi", "vi", "ru", "el", "ar", "hi", "th", "ko", "ja", "zh_Hans")
FINDINGS = 100
ALIKE, UNRELATED = 0.65, 0.4
COLUMNS = (
    "phrase is first",
    "reworded in first three",
    "reworded: hook shows it",
    "unrelated: recall answers",
    "unrelated: hook speaks",
    "unrelated: called similar",
)
PLACEHOLDER = re.compile(r"%(\(\w+\))?[sdr]|\{\w*\}|<[^>]*>")


class Message(NamedTuple):
    english: str
    translated: str


def messages(language: str) -> list[Message]:
    """List the translated messages of four words or more, in a fixed random order."""
    catalogue = {}
    folder = "de" if language == "en" else language
    for file in sorted(sdist("django", "5.2.1").glob(f"django/**/locale/{folder}/*/*.mo")):
        with file.open("rb") as opened:
            catalogue |= gettext.GNUTranslations(opened)._catalog
    found = {}
    for english, translated in catalogue.items():
        if isinstance(english, str) and translated != english:
            message = Message(plain(english), plain(english if language == "en" else translated))
            if message.translated and 4 <= len(message.english.split()) <= 30:
                found[message.translated] = message
    return random.Random(0).sample(list(found.values()), len(found))


def plain(message: str) -> str:
    return " ".join(PLACEHOLDER.sub(" ", message).split())


def middle(text: str) -> str:
    """Take the middle half of a text: of its words, or of its letters if it has few spaces."""
    parts, space = (text.split(), " ") if text.count(" ") >= 3 else (list(text), "")
    return space.join(parts[len(parts) // 4 : len(parts) - len(parts) // 4])


def contents(findings: list) -> list[str]:
    return [finding["content"] for finding in findings]


def measure(memory: CodebaseMemory, language: str, model: OnnxEmbedder) -> list[list[bool]]:
    """Return the outcomes for each of COLUMNS."""
    every = messages(language)
    count = min(FINDINGS, len(every) // 2)
    stored = [message.translated for message in every[:count]]
    memory.store_many({"content": text} for text in stored)
    vectors = model.embed([message.english for message in every])
    cosines = vectors @ vectors[:count].T

    phrases = [middle(text) for text in stored]
    first = [
        any(phrase in text for text in contents(memory.recall(phrase, top_k=1)))
        for phrase in phrases
    ]
    reworded, shown, answered, spoke = [], [], [], []
    for message, row in zip(every[count:], cosines[count:], strict=True):
        query, answer = message.translated, stored[row.argmax()]
        if row.max() >= ALIKE:
            reworded.append(answer in contents(memory.recall(query, top_k=3)))
            shown.append(answer in contents(matches(memory, query)))
        elif row.max() < UNRELATED:
            answered.append(bool(memory.recall(query)))
            spoke.append(bool(matches(memory, query)))
    called_similar = []
    for finding in memory.list_all():
        row = cosines[stored.index(finding["content"])]
        others = contents(memory.similar(finding["id"]))
        called_similar.append(any(row[stored.index(text)] < UNRELATED for text in others))
    return [first, reworded, shown, answered, spoke, called_similar]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("languages", nargs="*", default=LANGUAGES)
    parser.add_argument("--database", help="Default: a throwaway SQLite file.")
    arguments = parser.parse_args()
    model = OnnxEmbedder()
    print(f"| language | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    for language in arguments.languages:
        with TemporaryDirectory() as empty:
            database = arguments.database or Path(empty, "findings.db")
            with CodebaseMemory(f"benchmark-{uuid4()}", root=empty, database=database) as memory:
                columns = measure(memory, language, model)
                memory.clear()
        cells = (f"{mean(column):.0%} of {len(column)}" if column else "" for column in columns)
        print(f"| {language} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
