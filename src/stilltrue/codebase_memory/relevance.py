"""How well recalled findings match their query, beyond having passed the threshold."""

from collections.abc import Sequence

from stilltrue.codebase_memory.finding import Finding, uncontradicted
from stilltrue.search.terms import Keywords, count_terms

# benchmarks/prompt_hook.py measures what these let through.
_LEAST_STRENGTH = 0.5
_SHARED_WORDS_WEIGHT, _SHARED_IDENTIFIER_WEIGHT, _NAMED_CODE_WEIGHT = 0.3, 0.1, 0.3
_FEWEST_WORDS = 8  # or "Fix it" would share all its words with many findings
_FURTHEST_FROM_BEST = 0.1
# High, since a finding on the same code seldom gives the reason that was asked for.
_CLEAR_ANSWER = 0.75


def near_the_best(recalled: Sequence[Finding]) -> list[Finding]:
    """Keep the first of some recalled findings, and those that score nearly as well."""
    return [it for it in recalled if recalled[0]["score"] - it["score"] <= _FURTHEST_FROM_BEST]


def strong_matches(recalled: Sequence[Finding], query: str) -> list[Finding]:
    """Keep the findings that are near the best, and that surely bear on the query's topic."""
    keywords = Keywords.of(query)
    return [it for it in near_the_best(recalled) if _strength(it, keywords) >= _LEAST_STRENGTH]


def clearly_answers(recalled: Sequence[Finding], query: str) -> bool:
    """Tell whether a finding that the code does not contradict says just what the query asks."""
    words = Keywords.of(query).words
    return any(
        each["similarity"] + _SHARED_WORDS_WEIGHT * len(words & _terms(each)) / (len(words) or 1)
        >= _CLEAR_ANSWER
        for each in uncontradicted(near_the_best(recalled))
    )


def _terms(finding: Finding) -> set[str]:
    return set(count_terms(f"{finding['file_path']} {finding['content']}"))


def _strength(finding: Finding, query: Keywords) -> float:
    """Weigh meaning and wording together.

    Recall's score cannot do this: it is scaled to the query's best match, however poor that is.
    """
    if not finding["similarity"]:  # with no model, wording alone is too weak a sign
        return 0
    terms = _terms(finding)
    share = len(query.words & terms) / max(len(query.words), _FEWEST_WORDS)
    strength = finding["similarity"] + _SHARED_WORDS_WEIGHT * share
    if query.identifiers & Keywords.of(" ".join(finding["symbols"])).identifiers:
        return strength + _NAMED_CODE_WEIGHT
    return strength + (_SHARED_IDENTIFIER_WEIGHT if query.identifiers & terms else 0)
