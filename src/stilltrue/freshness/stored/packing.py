"""A shorter spelling of an anchor's bulky fields, which loses nothing.

Each path, import and class name is written once, and a list of hashes becomes one string:

    "packed": {
        "members": "Client.get:1f0c2a .post:9b77d1",
        "files": {"net/retry.py": ["<digest>", {"net.retry.*": "wait:<hash> limit=LIMIT:<hash>"}]}
    }

Under a file, the key is the import that the names came by, with `*` for the name itself.
"""

from typing import Any

Fields = dict[str, Any]
"""One anchor, as JSON."""

_BULKY = ("members", "digests", "uses")


def packed(fields: Fields) -> Fields:
    """Pack a valid anchor. One whose names hold the separators is returned as it is."""
    bulk = {"members": _pack_members(fields.get("members", {})), "files": _pack_files(fields)}
    short = {key: value for key, value in fields.items() if key not in _BULKY}
    short["packed"] = {key: value for key, value in bulk.items() if value}
    is_exact = short["packed"] and unpacked(short) == fields
    return short if is_exact else fields


def unpacked(fields: Fields) -> Fields:
    """Undo `packed`. An anchor that is not packed, or is damaged, is returned as it is."""
    if "packed" not in fields:
        return fields
    try:
        members = _unpack_members(fields["packed"].get("members", ""))
        digests, uses = _unpack_files(fields["packed"].get("files", {}))
    except (AttributeError, TypeError, ValueError):
        return fields
    bulk = {"members": members, "uses": uses, "digests": digests}
    plain = {key: value for key, value in fields.items() if key != "packed"}
    return plain | {key: value for key, value in bulk.items() if value}


def _pack_members(members: dict[str, str]) -> str:
    entries, last_owner = [], ""
    for name, fingerprint in members.items():
        owner = name.rpartition(".")[0]
        entries.append(f"{name.removeprefix(owner) if owner == last_owner else name}:{fingerprint}")
        last_owner = owner
    return " ".join(entries)


def _unpack_members(entries: str) -> dict[str, str]:
    members, last_owner = {}, ""
    for entry in entries.split():
        name, fingerprint = entry.split(":")
        name = last_owner + name if name.startswith(".") else name
        members[name] = fingerprint
        last_owner = name.rpartition(".")[0]
    return members


def _pack_files(fields: Fields) -> dict[str, list[Any]]:
    digests = fields.get("digests", {})
    by_path: dict[str, dict[str, list[str]]] = {path: {} for path in digests}
    for name, (path, symbol, fingerprint, via) in sorted(fields.get("uses", {}).items()):
        head = name.partition(".")[0]
        is_named_as_imported = f".{via}".endswith(f".{head}")
        pattern = f"{via.removesuffix(head)}*" if is_named_as_imported else via
        entry = name if symbol == (name if path else via) else f"{name}={symbol}"
        entry += f":{fingerprint}" if fingerprint else ""
        by_path.setdefault(path, {}).setdefault(pattern, []).append(entry)
    return {
        path: [digests.get(path), {via: " ".join(entries) for via, entries in imports.items()}]
        for path, imports in by_path.items()
    }


def _unpack_files(files: dict[str, list[Any]]) -> tuple[dict[str, str], dict[str, list[str]]]:
    digests, uses = {}, {}
    for path, (digest, imports) in files.items():
        if digest is not None:
            digests[path] = digest
        for pattern, entries in imports.items():
            for entry in entries.split():
                # Only code in the repository has a fingerprint; `node:fs` is a name outside it.
                names, _, fingerprint = entry.partition(":") if path else (entry, "", "")
                name, has_symbol, symbol = names.partition("=")
                via = pattern[:-1] + name.partition(".")[0] if pattern.endswith("*") else pattern
                if not has_symbol:
                    symbol = name if path else via
                uses[name] = [path, symbol, fingerprint, via]
    return digests, uses
