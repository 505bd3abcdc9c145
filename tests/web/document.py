"""A page as a reader gets it, and what a browser does with it."""

import time
from html.parser import HTMLParser


class Document(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.elements, self._text = [], []
        self.feed(response.text)
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._text.append(data)

    def links(self, kind):
        """The addresses of the links of this class."""
        links = (attributes for tag, attributes in self.elements if tag == "a")
        return [link["href"] for link in links if kind in link.get("class", "").split()]

    @property
    def listed(self):
        """The ids of the findings in its list."""
        return [link.partition("?")[0].removeprefix("/findings/") for link in self.links("row")]

    def address_of_key(self, key):
        """Where a key leads."""
        return next(a["href"] for _, a in self.elements if a.get("aria-keyshortcuts") == key)

    def action(self, name):
        """The address that its Confirm, Correct or Forget button posts to."""
        forms = (attributes["action"] for tag, attributes in self.elements if tag == "form")
        return next(address for address in forms if f"/{name}?" in address)

    @property
    def tallies(self):
        """For each link to a file or folder, what it says of the findings there."""
        links = (attributes for tag, attributes in self.elements if tag == "a")
        return {link["href"]: link["title"] for link in links if "title" in link}


def settled(client, address):
    """Open a page again until it shows no progress, as its script does."""
    deadline = time.monotonic() + 60
    while "Checking against the code" in (page := Document(client.get(address))).text:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return page


def press(client, id, action, query="", **fields):
    """Open a finding's page, and send one of its forms."""
    page = Document(client.get(f"/findings/{id}{query}"))
    return client.post(page.action(action), data=fields)


def correct(client, id, content, **fields):
    """Send the form that corrects a finding."""
    return press(client, id, "correct", content=content, **fields)
