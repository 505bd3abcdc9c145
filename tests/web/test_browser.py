"""The running command, in Chromium or in the Firefox whose path is in STILLTRUE_TEST_FIREFOX."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from stilltrue.web.survey import MOST_JUDGED_FOR_EACH_PAGE

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FIREFOX = os.environ.get("STILLTRUE_TEST_FIREFOX")

pytestmark = pytest.mark.skipif(
    not (CHROMIUM or FIREFOX), reason="Chromium is not on PATH; see .ci/chromium"
)

expect.set_options(timeout=30_000)  # a first correction loads the embedding model


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Headless, with a home of its own, and unable to look up any host."""
    home = str(tmp_path_factory.mktemp("browser"))
    env = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home}
    with sync_playwright() as playwright:
        if FIREFOX:
            yield playwright.firefox.launch(
                channel="moz-firefox",  # an ordinary build, not Playwright's own
                executable_path=FIREFOX,
                firefox_user_prefs={"network.dns.disabled": True},
                env={**env, "HOME": home},
            )
        else:
            yield playwright.chromium.launch(
                executable_path=CHROMIUM,
                args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
                env=env,
            )


@pytest.fixture
def page(browser, link):
    """Signed in. A script error, a policy violation or a request to elsewhere fails the test."""
    origin, problems = link.partition("?")[0], []

    def block(route):
        problems.append(route.request.url)
        route.abort()

    with browser.new_context(base_url=origin) as context:
        context.route(lambda url: not url.startswith(origin), block)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda note: note.type == "error" and problems.append(note.text))
        page.goto(link)
        yield page
    assert [each for each in problems if "responded with a status of 40" not in str(each)] == []


@pytest.fixture
def database(tmp_path):
    """SQLite alone, since what a browser does is the same on either."""
    return str(tmp_path / "findings.db")


def go(page, key):
    """Press a key that leads to another page."""
    page.wait_for_load_state()  # or this page's own event could be taken for the next one's
    with page.expect_event("load"):
        page.keyboard.press(key)


def test_a_stale_finding_is_found_and_corrected(stale, page, memory):
    page.get_by_role("link", name=re.compile("^Stale 1")).click()
    page.get_by_role("link", name="lasts 60 seconds").click()
    expect(page.locator("article .badge")).to_have_text("stale")
    expect(page.locator(".removed")).to_contain_text("issue(lifetime=60)")
    expect(page.locator(".added")).to_contain_text("issue(lifetime=300)")

    page.wait_for_load_state()
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("The corrected text").fill("`Session.refresh` asks for 300 seconds.")
    page.get_by_role("button", name="Save correction").click()
    expect(page.get_by_role("heading", name="Nothing is stale")).to_be_visible()

    page.get_by_role("link", name="asks for 300 seconds").click()
    expect(page.locator("article .badge")).to_have_text("fresh")
    expect(page.get_by_role("region", name="History")).to_contain_text("lasts 60 seconds")
    assert [(each["status"], each["replaces"]) for each in memory.list_all()] == [("fresh", stale)]


def test_a_queue_is_cleared_by_keyboard(repo, memory, page):
    for fact in ("is wrong", "is useless", "holds"):
        memory.store(f"That on `issue` {fact}", file_path="auth/tokens.py")
    repo.edit("auth/tokens.py", "return", "yield")
    go(page, "r")  # the store was empty: look again
    page.keyboard.press("j")
    page.keyboard.press("j")
    expect(page.get_by_role("link", name="is useless")).to_be_focused()
    go(page, "r")
    go(page, "c")

    expect(page.locator(".statement")).to_contain_text("is useless")
    for key in ("f", "c", "Escape"):
        page.keyboard.press(key)
    assert [each["status"] for each in memory.list_all()] == ["fresh", "stale", "stale"]
    useless = page.locator(".facts .id").inner_text()
    page.keyboard.press("f")
    go(page, "Enter")
    assert memory.get(useless)["retired"]

    page.keyboard.press("e")
    page.keyboard.type(", once corrected")
    go(page, "Control+Enter")
    assert [(each["content"], each["status"]) for each in memory.list_all()] == [
        ("That on `issue` is wrong, once corrected", "fresh"),
        ("That on `issue` holds", "fresh"),
    ]

    page.goto("/")
    page.keyboard.type("/corrected")
    go(page, "Enter")
    expect(page.locator(".row").first).to_contain_text("once corrected")
    assert "q=corrected" in page.url


def test_what_was_typed_outlasts_an_error_and_a_stray_click(stale, page):
    page.goto(f"/findings/{stale}")
    text, too_long = page.get_by_label("The corrected text"), "\n<b>More</b> " * 700
    page.keyboard.press("e")
    text.evaluate("(text, value) => (text.value = value)", too_long)  # Firefox would type each key
    go(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("the limit is 8,000")
    expect(text).to_have_value(too_long)

    text.fill("Shorter.")
    page.goto("/")
    page.goto(f"/findings/{stale}")
    expect(text).to_be_focused()
    expect(text).to_have_value("Shorter.")
    page.keyboard.press("Escape")
    expect(text).to_be_hidden()
    page.reload()
    expect(text).to_be_hidden()
    page.get_by_role("button", name="Go on correcting").click()
    expect(text).to_have_value("Shorter.")
    page.get_by_role("button", name="Discard").click()
    page.reload()
    page.get_by_role("button", name="Correct", exact=True).click()
    expect(text).to_have_value(re.compile("lasts 60 seconds"))


def test_a_click_as_the_next_finding_loads_does_nothing_and_z_undoes(repo, memory, page):
    ids = [memory.store(f"Fact {n} on `issue`.", file_path="auth/tokens.py") for n in (1, 2)]
    repo.edit("auth/tokens.py", "return", "yield")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.goto(f"/findings/{ids[0]}?status=stale")
    confirm = page.get_by_role("button", name="Confirm")
    with page.expect_event("load"):
        confirm.click()
    confirm.click(force=True)
    page.keyboard.press("c")
    page.clock.run_for(1500)
    expect(confirm).to_be_enabled()
    assert [memory.get(id)["status"] for id in ids] == ["fresh", "stale"]

    go(page, "z")
    expect(page.locator(".statement")).to_contain_text("Fact 1")
    assert [memory.get(id)["status"] for id in ids] == ["stale", "stale"]


def test_a_hub_is_clicked_through_and_fits_a_phone(repo, memory, stale, page):
    name = "a_long_folder_name_" * 4
    repo.write({f"{name}/user_{number}.py": "import auth.session\n" for number in range(40)})
    long = memory.store("unbroken" * 200, file_path=f"{name}/user_9.py", finding_type="t" * 64)
    page.goto("/file?path=auth/session.py")
    dependents = page.get_by_role("group", name="Dependents")
    dependents.get_by_role("link", name="40 files").click()
    expect(dependents.get_by_role("link", name="29 more files")).to_be_visible()
    dependents.get_by_role("link", name="user_0.py").click()
    page.get_by_role("group", name="Dependencies").get_by_role("link", name="1 stale").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("session.py")

    page.set_viewport_size({"width": 360, "height": 700})
    users = "/users?path=auth/tokens.py&symbol=issue"
    for address in ("/", f"/?path={name}", f"/findings/{long}", page.url, users):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    repo.edit("auth/session.py", "lifetime=300", f"lifetime={'3 + ' * 40}0")
    page.goto(f"/findings/{stale}")
    assert page.locator(".diff").evaluate("diff => diff.scrollWidth") <= 360


@pytest.mark.parametrize("step", ["save", "reload"])
def test_a_draft_outlasts_the_replacement_of_its_finding(stale, page, memory, step):
    page.goto(f"/findings/{stale}")
    text = page.get_by_label("The corrected text")
    page.keyboard.press("e")
    text.fill("`Session.refresh` is mine.")
    theirs = memory.store("`Session.refresh` is theirs.", replaces=stale)
    if step == "save":
        go(page, "Control+Enter")
        expect(page.get_by_role("alert")).to_contain_text("taken the place")
        page.goto(f"/findings/{theirs}")
    else:
        page.reload()
        expect(text).to_have_value("`Session.refresh` is mine.")
        page.get_by_role("link", name="Open the finding that replaced it").click()
    expect(page.locator(".statement")).to_have_text("Session.refresh is theirs.")
    expect(page.locator(".statement")).to_be_visible()
    expect(text).to_be_focused()
    go(page, "Control+Enter")
    (new,) = memory.list_all()
    assert (new["content"], new["replaces"]) == ("`Session.refresh` is mine.", theirs)
    expect(text).to_be_hidden()


def test_a_draft_is_shown_when_its_finding_has_been_forgotten(stale, page, memory):
    page.goto(f"/findings/{stale}")
    page.keyboard.press("e")
    page.get_by_label("The corrected text").fill("Mine.")
    memory.forget(stale)
    page.reload()
    expect(page.get_by_label("What you typed")).to_be_visible()
    expect(page.get_by_label("What you typed")).to_have_value("Mine.")


def test_the_type_menu_waits_for_enter_and_is_right_after_back(stale, memory, page):
    memory.store("Releases are cut on Mondays.")
    page.goto("/")
    menu = page.get_by_label("Type", exact=True)
    menu.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    go(page, "Enter")
    assert "type=note" in page.url
    page.go_back()
    expect(page.locator(".row")).to_have_count(2)
    expect(menu).to_have_value("")


def test_verdicts_and_outdated_instructions_are_filled_in(repo, memory, stale, page):
    repo.write({"AGENTS.md": "Tokens are made in `auth/tokens.py`.\n"})
    repo.commit()
    repo.delete("auth/tokens.py")
    memory.store_many({"content": f"Note {n}."} for n in range(MOST_JUDGED_FOR_EACH_PAGE))
    assert "Checking against the code" in page.goto("/").text()
    expect(page.get_by_role("link", name="Review 1 stale")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_role("region", name="Instructions")).to_contain_text("AGENTS.md:1")


def test_the_command_that_the_empty_page_suggests_reaches_its_database(repo, page, monkeypatch):
    monkeypatch.delenv("STILLTRUE_DATABASE")
    suggested = page.locator("pre", has_text="remember").inner_text()
    subprocess.run([sys.executable, "-m", *shlex.split(suggested)], cwd=repo.root, check=True)
    page.reload()
    expect(page.locator(".row")).to_contain_text("must not be retried")
