"""What Java's methods take, and what its calls pass."""

from stilltrue.languages.engine.calls import QueryCalls
from stilltrue.languages.parsing.calls import NEVER


class JavaCalls(QueryCalls):
    optional = NEVER
    no_parameter = r"\bthis$"
    override = r"@ Override\b"
    abstract = ";$"
    has_overloads = True
    marks_overrides = True
    built_in = frozenset(
        {"clone", "equals", "finalize", "hashCode", "name", "toString", "valueOf", "values"}
    )
    makes_names = r"@(?:Data|Value|Getter|Setter|With|Builder|Delegate|Slf4j|Log\w*)\b|\brecord \w+"
    other_constructor = r"@(?:\w+ArgsConstructor|Data|Value|Builder)\b|\brecord \w+ *[(<]"
