"""The findings that a team keeps in its repository, under `.stilltrue/`.

    findings/ID.HASH.md     one version of a finding's text, type and metadata, or its tombstone
    anchors/ID.HASH.json    the code that it rested on at one time
    findings/NAME.md        a finding that a person wrote
    findings.jsonl          an export, which is read in the same way

A file is named by a hash of its contents, and `share` never changes it except to empty it. So two
branches can only add different files or the same one, and they merge without conflict. None is
deleted, because git would take a deleted file and a new one for a rename. A file that no longer
fits its name was edited by a reviewer, whose text stands over every other version.
"""

FOLDER = ".stilltrue"
FINDINGS = f"{FOLDER}/findings"
ANCHORS = f"{FOLDER}/anchors"
EXPORT = f"{FOLDER}/findings.jsonl"
