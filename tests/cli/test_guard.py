import json
import random
import re

import pytest
from markdown_it import MarkdownIt

from stilltrue.cli.annotations import Annotation, annotate
from stilltrue.cli.markdown_text import code, prose
from stilltrue.cli.report import as_markdown
from stilltrue.guard.overview import Overview, UsedDefinition
from stilltrue.guard.remark import KINDS, remark
from stilltrue.guard.shared_changes import ChangedFinding
from tests.host_support import stilltrue

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
NOTE = "`Cart.total` rounds down, so that nobody is overcharged."
SHOP = {
    "cart.py": """\
        class Cart:
            def total(self):
                return int(self.sum)


        def tax(amount, rate):
            return amount * rate
        """,
    "till.py": "from cart import Cart, tax\n\n\ndef pay():\n    return tax(Cart().total(), 2)\n",
    "tests/test_till.py": "from till import pay\n\n\ndef test_pay():\n    assert pay()\n",
}


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


def remember(repo, text, *options):
    done = stilltrue(repo.root, "remember", text, "--file", "cart.py", "--json", *options)
    return json.loads(done.stdout)["id"]


def test_text_json_and_exit_codes(shop):
    id = remember(shop, NOTE)
    assert "give --since" in stilltrue(shop.root, "guard").stderr
    shop.edit("cart.py", "int(", "round(")
    shop.edit("cart.py", "amount, rate", "amount")
    done = stilltrue(shop.root, "guard", "--fail-on", "undoes,calls")
    assert done.returncode == 0
    assert done.stdout.startswith("broken: till.py:5\n  ")
    assert f"\n\ntouches: cart.py:3 [{id}]\n" in done.stdout
    assert done.stdout.endswith(f"  > {NOTE}\n")
    assert done.stderr == "Checked 1 changed file: 1 broken, 1 touches.\n"
    done = stilltrue(shop.root, "guard", "--json", "--fail-on", "undoes, touches")
    kinds = [each["kind"] for each in json.loads(done.stdout)]
    assert (done.returncode, kinds) == (1, ["broken", "touches"])
    done = stilltrue(shop.root, "guard", "--fail-on", "stale")
    assert done.returncode == 2
    assert ", ".join(KINDS) in done.stderr


def test_the_report_has_remarks_users_and_tests_but_nothing_private(shop):
    remember(shop, NOTE)
    remember(shop, "`Cart.total` was Sam's mistake.", "--private")
    shop.edit("cart.py", "int(", "round(")
    shop.edit("tests/test_till.py", "pay()\n", "pay() > 0\n")
    done = stilltrue(shop.root, "guard", "--format", "markdown")
    assert done.stdout.startswith("### stilltrue: 1 touches in 2 changed files\n")
    assert f"  > “{NOTE}”" in done.stdout
    assert "\n\n- `Cart.total` in `cart.py`: 1 use in 1 file, by `pay`\n\n" in done.stdout
    assert re.search(r"```sh\n.*tests/test_till.py", done.stdout)
    assert "Sam" not in done.stdout + stilltrue(shop.root, "guard", "--format", "github").stdout
    assert "1 private finding" in done.stderr


def test_the_report_on_a_deleted_file_has_its_users_and_tests(shop):
    shop.delete("cart.py")
    report = stilltrue(shop.root, "guard", "--format", "markdown").stdout
    assert "**Broken use** at `till.py:1`" in report
    assert re.findall(r"^- `(.*?)` removed from `cart.py`", report, re.MULTILINE) == ["Cart", "tax"]
    assert re.search(r"```sh\n.*tests/test_till.py", report)


def test_the_report_lists_what_became_of_shared_findings(shop):
    corrected, retired, removed, confirmed = (
        remember(shop, f"`Cart.total` {words}.")
        for words in ("is in euros", "is slow", "has a password", "takes no argument")
    )
    shop.write({".stilltrue/findings/tax.md": "Tax is added last.\n"})
    stilltrue(shop.root, "share")
    shop.commit()
    shop.edit("cart.py", "int(", "round(")
    shop.commit()
    correction = remember(shop, "`Cart.total` is in cents.", "--replaces", corrected)
    added = remember(shop, "`tax` does not round.")
    for command in (["retire", retired], ["forget", removed], ["confirm", confirmed], ["share"]):
        assert stilltrue(shop.root, *command).returncode == 0
    shop.edit(".stilltrue/findings/tax.md", "last", "last of all")
    report = stilltrue(shop.root, "guard", "--since", "HEAD^", "--format", "markdown").stdout
    assert "**Findings:** 2 corrected, 1 retired, 1 removed, 1 added, 1 confirmed" in report
    assert f"- Corrected `{correction}` on `cart.py`: “`Cart.total` is in cents.”" in report
    assert f"- Retired `{retired}` on `cart.py`: “`Cart.total` is slow.”" in report
    assert f"- Removed `{removed}` on `cart.py`\n" in report
    assert f"- Added `{added}`" in report
    assert f"- Confirmed `{confirmed}`" in report


def test_a_huge_report_fits_a_screen_and_a_comment_and_shows_every_kind():
    remarks = [remark(kind, "a.py", n, f"{n} <" * 300) for kind in KINDS for n in range(500)]
    definitions = [UsedDefinition("a.py", f"f{n}", "edited", None) for n in range(5000)]
    findings = [ChangedFinding("added", "id", "a.py", "word " * 500)] * 500
    report = as_markdown(remarks, Overview(2000, definitions, findings, ["pytest"] * 9))
    unfolded = re.sub(r"<details>.*?</details>", "more", report, flags=re.DOTALL)
    assert len(list(filter(None, unfolded.split("\n")))) <= 30
    assert len(set(re.findall(r"^- \*\*(.*?)\*\*", unfolded, re.MULTILINE))) == len(KINDS)
    assert len(report) < 65_536


def test_other_peoples_words_stay_text():
    pieces = [*"`\\*_[]()<>!|~&#$ \n-", "``", "@sam", "#12", "http://a.b", "www.a.b", "<img src=x>"]
    pieces += ["[a](b)", "![a](b)", "&amp;", ":tada:", "a@b.c", "</details>", "GH-1", "word"]
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        for render in (prose, code):
            blocks = MARKDOWN.parse(f"- “{render(text)}”")
            (line,) = (block for block in blocks if block.type == "inline")
            assert {each.type for each in line.children} <= {"text", "code_inline"}, text
            plain = "".join(each.content for each in line.children if each.type == "text")
            assert not re.search(r"[@$]|#\d|://|www\.|:tada:", plain), text
            shown = "".join(each.content for each in line.children)
            assert re.sub("[` ]", "", shown) == re.sub("[` ]", "", f"“{text}”").replace("\n", "\\n")


def test_annotations_keep_within_githubs_limits_and_lose_nothing(repo, capsys):
    annotations = [
        Annotation(n < 12, "T", f"{n}\n" + "x" * 5000, "a.py", (n, n)) for n in range(15)
    ]
    annotate(annotations, repo.root)
    lines = capsys.readouterr().out.splitlines()
    starts = [re.match(r"::\w+|T at a.py:\d+", line)[0] for line in lines]
    overflow = ["T at a.py:10", "T at a.py:11"]
    assert starts == ["::error"] * 10 + overflow + ["::warning"] * 3 + ["::notice"]
    assert len(lines[0].split("::")[2].replace("%0A", "\n")) == 4096
