"""The names of a git remote, which can be spelled in many ways."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from stilltrue.checkout.ssh_config import real_host

_URL = re.compile(
    r"(?:(?P<scheme>[a-z+]+)://(?:.*@)?(?P<host>[^/:]*)(?::\d*)?/"
    r"|(?:[^/]*@)?(?P<scp_host>[^/\\:]{2,}):)(?P<path>[^?#]*)"
)

# Second addresses that hosting services give to one repository, each with its usual form.
_SECOND_ADDRESSES = (
    (r"(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)/(.*)", r"\1/\2"),
    (r"vs-ssh\.visualstudio\.com/v3/(.*)", r"dev.azure.com/\1"),
    (r"([^./]+)\.visualstudio\.com/(?:defaultcollection/)?(.*)", r"dev.azure.com/\1/\2"),
)
# Bitbucket Server has `/scm/` only over HTTP. On GitLab, `scm` would be a group.
_BITBUCKET_SERVER = r"(?![^/]*gitlab)([^/]+)/(?:[^/]+/)?scm/([^/]+/[^/]+)"


def remote_name(url: str, top: Path = Path()) -> str:
    """Return `host/owner/project`, the same over SSH and HTTPS, and without credentials.

    Databases hold these names, so a new spelling belongs in `remote_names` and not here.
    A relative path is read against `top`.
    """
    if url.startswith("."):
        url = os.path.normpath(top / url)
    if match := _URL.match(url):
        host = match["host"] or match["scp_host"] or ""
        url = f"{host}/{match['path'].lstrip('/')}"
        url = url.lower() if host else url
        url = url.replace("ssh.dev.azure.com/v3/", "dev.azure.com/").replace("/_git/", "/")
    return url.replace("\\", "/").rstrip("/").removesuffix(".git").rstrip("/")


def remote_names(url: str, top: Path, rewrites: Mapping[str, str]) -> list[str]:
    """Return every name of a remote, from the one that its spellings share to the one written.

    `rewrites` holds git's `insteadOf` rules: what takes the place of each prefix.
    """
    rewritten = url
    if prefixes := [prefix for prefix in rewrites if url.startswith(prefix)]:
        longest = max(prefixes, key=len)
        rewritten = rewrites[longest] + url.removeprefix(longest)
    spellings = (_without_ssh_alias(rewritten), rewritten, url)
    names = [_usual_name(spelling, top) for spelling in spellings] + [remote_name(url, top)]
    return [name for name in dict.fromkeys(names) if name]


def _without_ssh_alias(url: str) -> str:
    match = _URL.match(url)
    if not match or "ssh" not in (match["scheme"] or "ssh"):
        return url
    return f"ssh://{real_host(match['host'] or match['scp_host'] or '')}/{match['path']}"


def _usual_name(url: str, top: Path) -> str:
    name = remote_name(url, top)
    for pattern, usual in _SECOND_ADDRESSES:
        if match := re.fullmatch(pattern, name):
            return match.expand(usual)
    if url.startswith(("http://", "https://")) and (match := re.fullmatch(_BITBUCKET_SERVER, name)):
        return match.expand(r"\1/\2")
    return name
