"""Secrets that are told by their own shape, or by their place in a URL, header or command."""

import re
from collections.abc import Iterator

from stilltrue.redaction.spans import Span
from stilltrue.redaction.values import is_harmless, is_placeholder, is_random

_TOKEN_SHAPES = (
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",  # AWS
    r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}",
    r"gl(?:pat|ptt|rt|dt|oas|cbt|ft|ffct|imt|soat)-[\w.-]{19,}\w",  # GitLab
    r"sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}[\w-]*",  # Anthropic, OpenAI
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}",  # Stripe
    r"(?:xox[abceprs]|xapp)-\d[A-Za-z0-9-]{10,}",  # Slack
    r"AIza[\w-]{35,}|ya29\.[\w.-]{19,}\w|GOCSPX-[\w-]{24,}",  # Google
    r"(?:hf|npm|gsk|r8|lin_api|ntn|shp(?:at|ss|ca|pa)|do[opr]_v1|sbp)_[A-Za-z0-9]{30,}",
    r"(?:xai|pplx)-[A-Za-z0-9]{40,}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{20,}|hv[sb]\.[\w-]{24,}",
    r"SG\.[\w-]{20,24}\.[\w-]{39,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}|ATATT3[\w=-]{100,}",
    r"\d{8,10}:AA[\w-]{33}",  # Telegram
    r"eyJ[\w-]{8,}+\.eyJ[\w-]{4,}+\.[\w-]{8,}",  # JSON Web Token
)

# In each, the last group that matched is the secret.
_CERTAIN = re.compile(
    "|".join(
        (
            # To its end line. A key that was cut short ends where its base64 does.
            r"(-----BEGIN[A-Z0-9 ]{0,30} PRIVATE KEY(?: BLOCK)?-----"
            r"(?:(?:(?!-----)[\s\S])*+-----END[A-Z0-9 ]{0,50}-----"
            r"""|(?:(?:[\s"']|\\[rn])*+[\w+/=]{16,}+)++))""",
            rf"(?:(?<![\w-])|(?<=\\[nt]))({'|'.join(_TOKEN_SHAPES)})",
            r"hooks\.slack\.com/services/(T\w+/\w+/\w{16,})",
            r"[?&](?:sig|X-(?:Amz|Goog)-Signature)=([\w%+/=]{32,})",  # a signed URL
            r"discord(?:app)?\.com/api/webhooks/\d+/([\w-]{40,})",
        )
    ),
    re.ASCII,  # Chinese puts no space before a token
)
# Most issuers put a short label before a long random part. Ids of objects have a shorter one.
_LABELLED = re.compile(
    r"(?<![\w/+.%\\-])(?!(?i:sha\d|md5|pk[_-]))[A-Za-z][A-Za-z\d]{1,11}+[_.-]"
    r"(?:(?:[a-z]++|[A-Z]++)[_.-])*+"
    r"(?=(?P<before_slash>[\w+-]*+))[\w+/-]{30,}+=*+(?!\(|\.\w{1,4}\b)",
    re.ASCII,
)
_LONG_RUN = re.compile(r"[A-Za-z\d]{14,}")

_ARGUMENT = r"""(?:(?<=")[^"\n]{1,256}+|(?<=')[^'\n]{1,256}+|[^\s"'`]{1,256}(?<![.,;)]))"""
_OTHER_ARGUMENTS = r"(?:(?:\\\n|[^\s`|;&]{1,200}+)[ \t]*+){0,16}?"
# Here even a plain word is a password.
_PASSWORD_PLACES = tuple(
    map(
        re.compile,
        (
            r"""://[^\s/:"'`]{0,128}+:(?!\d+[/?#,;])([^\s"'`]{1,256}?)@(?![^\s/@"'`]{0,256}+@)""",
            r""":(?<=\w:)([^\s"'`@:]{1,256}+)@(?:tcp|unix)\(""",  # Go's MySQL driver
            rf"""curl\s{_OTHER_ARGUMENTS}(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =])"""
            rf"""(?:["'][^\s:]{{0,128}}+:([^"'\n]{{1,256}}+)|[^\s:]{{0,128}}+:["']?({_ARGUMENT}))""",
            rf"""m(?:ysql|ariadb)[a-z-]*\s{_OTHER_ARGUMENTS}-p["']?({_ARGUMENT})""",
            rf"""(?:sshpass -p ?|(?:docker|podman) login\s{_OTHER_ARGUMENTS}-p """
            rf"""|redis-cli\s{_OTHER_ARGUMENTS}-a )["']?({_ARGUMENT})""",
        ),
    )
)
# Here a plain word is a user's name, or prose.
_TOKEN_PLACES = tuple(
    map(
        re.compile,
        (
            r"""://([\w+=.~%-]{12,256}+)(?::[\w-]{0,16}+)?@""",
            rf"""curl\s{_OTHER_ARGUMENTS}(?:-u ?|--user[ =])["']?([\w+=-]{{12,256}}+):""",
            r"""(?:\b(?:[Bb]earer|Basic)|(?:["']|: |^)(?:[Tt]oken|Api-?[Kk]ey|Bot))"""
            r" +([\w+/.~-]{11,}[\w+/]=*)",
        ),
    )
)


def find(text: str) -> Iterator[Span]:
    for match in _CERTAIN.finditer(text):
        yield match.span(match.lastindex or 0)
    for match in _LABELLED.finditer(text):
        if any(map(is_random, _LONG_RUN.findall(match["before_slash"]))):
            yield match.span()
    for places, is_no_secret in ((_PASSWORD_PLACES, is_placeholder), (_TOKEN_PLACES, is_harmless)):
        for place in places:
            for match in place.finditer(text):
                if not is_no_secret(match[secret := match.lastindex or 0]):
                    yield match.span(secret)
