"""A finding's page lists the commits that explain its code."""

import re

from tests.history_support import commit
from tests.web.document import Document


def test_the_commits_are_fetched_and_stay_text(client, repo, memory):
    commit(repo, "Add sessions")
    repo.edit("auth/session.py", "lifetime=60", "lifetime=30")
    commit(repo, "Fix replays <marquee>\n\nA stolen token was good for a whole minute.")
    id = memory.store("`Session.refresh` asks for a short token.", file_path="auth/session.py")
    (address,) = re.findall(r'data-fetch="(/findings[^"]+)"', client.get(f"/findings/{id}").text)
    response = client.get(address)
    assert "<marquee>" not in response.text
    text = Document(response).text
    assert "still stands" in text
    assert "Fix replays <marquee> A stolen token was good for a whole minute." in text
