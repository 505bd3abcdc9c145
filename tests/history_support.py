"""A small repository whose history gives a reason."""

QUESTION = "why is Retry-After capped?"
CAP = "Fix hangs by capping Retry-After"
REASON = "A hostile server could ask for a delay of a year, and the client slept through it."


def commit(repo, message):
    repo.git("add", "--all")
    repo.git("commit", "--message", message)


def with_reasons(repo):
    source = "def wait_for(header):\n    return int(header)\n\n\ndef jitter():\n    return 0.5\n"
    repo.write({"net/retry.py": source})
    commit(repo, "Add the client")
    repo.edit("net/retry.py", "int(header)", "min(int(header), 21600)")
    commit(repo, f"{CAP}\n\n{REASON}\n\nSigned-off-by: Test <test@example.com>")
    return repo
