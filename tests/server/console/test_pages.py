"""The console in Chromium, against a real server.

Each page is used twice: without a key on a light desktop, and with a key, in a named project, on a dark phone.
"""

import json
import os
import shutil
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support import MONDAY, chat, served, texts
from threadkeep import Threadkeep
from threadkeep.errors import Unavailable

MARKUP = "<img src=x onerror=alert(1)><script>alert('2')</script> <b>bold</b> &amp;"
TEAM = (
    "ada: I am allergic to peanuts.",
    "cy: We decided to use Postgres for the orders service.",
    "ben: I'll send the budget report by Friday.",
    f"ada: The widget is {MARKUP}",
)
DEVICES = {"open": ({"width": 1200, "height": 800}, "light"), "keyed": ({"width": 375, "height": 700}, "dark")}
PATIENCE_MS = 30_000

both_ways = pytest.mark.parametrize("console", DEVICES, indirect=True)
expect.set_options(timeout=PATIENCE_MS)


# Not for the session: Playwright holds this thread's event loop while it runs, and other tests need it.
@pytest.fixture(scope="module")
def tab():
    """One for all tests, since a new one costs more than most of them."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("The console's tests need `chromium` on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.set_default_timeout(PATIENCE_MS)
        yield page


class Console:
    def __init__(self, page, url, keep, keyed):
        self.page, self.url, self.keep = page, url, keep
        self.key = keep.create_key() if keyed else None
        self.place = {"project": keep.engine.caller.project} if keyed else {}
        self.errors = []
        self.listeners = {
            "console": lambda message: message.type == "error" and self.errors.append(message.text),
            "pageerror": lambda error: self.errors.append(str(error)),
            "request": lambda sent: sent.url.startswith(url) or self.errors.append(f"Asked {sent.url}"),
        }
        for event, listener in self.listeners.items():
            page.on(event, listener)

    def close(self):
        for event, listener in self.listeners.items():
            self.page.remove_listener(event, listener)
        self.page.context.set_offline(False)
        self.page.evaluate("location.origin === 'null' || sessionStorage.clear()")
        self.page.goto("about:blank")

    def open(self, view, **params):
        is_new = self.page.url == "about:blank"
        self.page.goto(f"{self.url}/#/{view}?{urlencode(params | self.place)}")
        if is_new and self.key:
            self.sign_in(self.key)

    def sign_in(self, key):
        self.page.get_by_label("API key").fill(key)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def press(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name, exact=True).first.click()

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.click()

    def shows(self, text, within="main"):
        expect(self.page.locator(within).first).to_contain_text(text)

    def refused(self, status):
        """Chromium logs every answer of 400 or more, so a test that asks for one says so."""
        assert self.errors
        assert all(f"status of {status}" in error for error in self.errors), self.errors
        self.errors.clear()

    def settle(self):
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)

    def check(self):
        """The view is accessible and fits the screen, and no markup in it has become an element."""
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate("async () => (await axe.run({ resultTypes: ['violations'] })).violations")
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert self.page.locator("main :is(img, script, b)").count() == 0


@pytest.fixture
def console(request, tab, sqlite_file):
    way = getattr(request, "param", "open")
    size, scheme = DEVICES[way]
    tab.set_viewport_size(size)
    tab.emulate_media(color_scheme=scheme)
    with (
        Threadkeep(sqlite_file, project="渡轮 app" if way == "keyed" else "default", background=False) as keep,
        served(keep) as url,
        closing(Console(tab, url, keep, way == "keyed")) as opened,
    ):
        yield opened
        assert opened.errors == []


@both_ways
def test_start_shows_problems_and_a_preview_before_it_imports(console):
    page = console.page
    console.open("")
    content = json.dumps(chat("team/1", *TEAM))
    files = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'team.json')); return data }"
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(files, content)})
    console.shows("--scene", "[role=alert]")
    console.refused(400)
    expect(page.get_by_role("button", name="Import")).to_be_disabled()

    page.get_by_label("Kind of chat").select_option("group_chat")
    console.shows("Found 4 messages in 1 conversation.")
    console.check()
    assert console.keep.groups().total == 0

    console.press("Import")
    console.shows("Imported 4 messages.")
    assert [(group.messages, group.pending) for group in console.keep.groups().groups] == [(4, 0)]
    console.follow("Read it")
    console.shows(MARKUP, ".transcript")


def test_an_empty_project_leads_to_the_sample_which_loads_with_one_click(console):
    for view in ("conversations", "people", "ask"):
        console.open(view)
        expect(console.page).to_have_title(f"{view.capitalize()} · Threadkeep")
        console.shows("Nothing is remembered yet")
    console.follow("load a sample")
    console.shows("Drop an export")
    console.check()
    console.page.route("**/v1/flush", lambda _: None)  # or the progress may be gone before it is seen
    console.page.get_by_role("button", name="A team's chat").click()
    console.shows("Extracting memories: 0 of 109")
    console.page.unroute_all()
    console.shows("Imported 109 messages.")
    assert console.keep.groups().groups[0].pending == 0


@both_ways
def test_ask_shows_hits_with_their_sources_reasons_and_a_curl_that_works(console):
    page = console.page
    console.keep.import_chat(chat("team", *TEAM), "group_chat")
    console.open("ask")
    page.get_by_label("Question").press_sequentially("What's the widget?")
    console.shows("What's the widget?".replace("'", "'\\''"), ".side")
    console.shows(MARKUP, ".hits li")
    console.press("Source")
    console.press("Why")
    console.shows("budget report", ".source")
    console.shows("Words in common", ".explanation")
    console.check()

    page.get_by_label("Strategy").select_option("keyword")
    page.get_by_label("Recency").fill("0.5")
    console.shows('"strategy":"keyword","weights":{"semantic":1,"importance":0,"recency":0.5}', ".side")
    console.settle()
    console.press("Copy: Context for a prompt")
    context = page.evaluate("navigator.clipboard.readText()")
    console.press("Copy: The same with curl")
    command = page.evaluate("navigator.clipboard.readText()")
    assert "tk_" not in command
    environment = os.environ | {"THREADKEEP_API_KEY": console.key or ""}
    answer = subprocess.run(command, shell=True, env=environment, capture_output=True, check=True).stdout
    assert "widget" in context
    assert json.loads(answer)["context"] == context

    page.get_by_label("As of").fill("2025-01-01")
    console.shows("Nothing found")
    page.reload()
    expect(page.get_by_label("Question")).to_have_value("What's the widget?")
    console.shows("Nothing found")


@both_ways
def test_a_conversation_shows_its_cells_timeline_decisions_and_promises(console):
    page = console.page
    console.keep.import_chat(chat("team", *TEAM), "group_chat")
    later = chat("team", "ada: My sister lives in Porto.", start=MONDAY + timedelta(days=60), first_id=9)
    console.keep.import_chat(later, "group_chat")
    episodes = console.keep.memories(group_id="team", kind="episode", order="oldest").memories
    console.open("conversations")
    console.follow("A chat")
    expect(page.locator(".cell h2")).to_have_text([episode.title for episode in episodes])
    console.shows(MARKUP, ".transcript")
    console.shows("Ada is allergic to peanuts.", ".made")
    expect(page.locator(".month")).to_have_text(["Mar 2025 4 messages", "May 2025 1 message"])
    console.check()

    console.press("Reject", ".made li:has-text('peanuts')")
    console.press("Reject", "dialog")
    expect(page.locator(".made li", has_text="peanuts")).to_have_count(0)
    console.follow("May 2025")
    expect(page.locator(".message")).to_have_count(1)
    console.follow("Decisions")
    console.shows("Postgres", ".list")
    console.follow("Promises")
    console.shows("Ben", ".topic h2")
    console.press("Source")
    console.follow("Open in the conversation")
    console.shows("send the budget report", ".transcript [aria-current=true] mark")


def test_long_chats_and_lists_are_paged_without_gaps(console):
    page = console.page
    lines = [f"第{number}条消息" for number in range(70)]
    document = chat("long", *(f"user{number}: {line}" for number, line in enumerate(lines)))
    console.keep.import_chat(document, "group_chat", wait=False)
    console.open("conversations", id="long")
    expect(page.locator(".message [lang=zh]")).to_have_text(lines[:60])
    console.follow("Later messages")
    expect(page.locator(".message [lang=zh]")).to_have_text(lines[60:])
    console.follow("Earlier messages")
    expect(page.locator(".message [lang=zh]")).to_have_text(lines[:60])

    console.follow("People")
    console.follow("Next")
    console.shows("51–70 of 70")
    page.get_by_label("Search").fill("USER69")
    expect(page.locator("tbody a")).to_have_text(["User69"])


@both_ways
def test_a_persons_memory_can_be_checked_and_corrected(console):
    page, keep = console.page, console.keep
    lines = ("ada: I am allergic to peanuts.", "ada: I work as a nurse.", "ada: I'm flying to Lisbon next Friday.")
    keep.import_chat(chat("hers", *lines, start=datetime.now(UTC) - timedelta(hours=1)), "assistant")
    console.open("people")
    console.follow("Ada")
    console.press("Evidence")
    console.shows("allergic to peanuts", ".source mark")
    console.check()
    console.press("Correct")
    page.get_by_label("What is true instead").fill("I am allergic to walnuts.")
    console.press("Correct", "dialog")
    console.shows("walnuts", ".topic")
    assert "peanuts" not in keep.profile("ada").context

    console.follow("Facts")
    console.press("Reject", ".memory:has-text('nurse')")
    console.press("Reject", "dialog")
    expect(page.locator("main")).not_to_contain_text("nurse")
    assert "nurse" not in keep.profile("ada").context
    console.follow("Foresight")
    console.shows("Lisbon", ".plans")
    expect(page.locator(".span[data-status=open]")).to_be_visible()
    console.check()


@both_ways
def test_notes_can_be_changed_and_a_person_exported_and_erased(console):
    page, keep = console.page, console.keep
    keep.add_note("I love ramen.", user_id="ada")
    console.open("people", id="ada", tab="notes")
    page.get_by_label("New note").fill(MARKUP)
    console.press("Add note")
    console.shows(MARKUP, ".list")
    console.press("Edit")
    page.get_by_label("New text").fill("I hate ramen.")
    console.press("Edit", "dialog")
    console.shows("I hate ramen.", ".list")
    console.follow("Changes")
    console.shows("Contradicted")
    console.follow("Notes")
    console.press("Forget")
    console.shows("1 note", "dialog")
    console.press("Forget", "dialog")
    expect(page.locator(".memory")).to_have_count(1)
    assert texts(keep.memories(user_id="ada", kind="note")) == ["I love ramen."]

    console.follow("Privacy")
    with page.expect_download() as download:
        console.press("Download")
    assert "I love ramen." in [each["text"] for each in json.loads(download.value.path().read_bytes())["memories"]]
    console.press("Preview erasure")
    console.shows("1 note", "dialog")
    page.get_by_label("To confirm").fill("ad")
    expect(page.get_by_role("button", name="Erase for good")).to_be_disabled()
    console.check()
    assert keep.users().total == 1
    page.get_by_label("To confirm").fill("ada")
    console.press("Erase for good")
    console.shows("Nothing is remembered yet")
    assert keep.users().total == 0


@both_ways
def test_a_conflict_can_be_won_reopened_and_kept(console):
    keep = console.keep
    keep.add_note("I love ramen.", user_id="ada", occurred_at=MONDAY)
    keep.add_note("I hate ramen.", user_id="ada", occurred_at=MONDAY + timedelta(days=7))
    console.open("conflicts")
    expect(console.page.locator(".sides h3")).to_have_text(["Earlier · 3 Mar 2025", "Latest · 10 Mar 2025"])
    expect(console.page.locator(".sides .message > p")).to_have_text(["I love ramen.", "I hate ramen."])
    console.check()
    console.press("This one is true")
    console.shows("No open conflicts")
    assert "hate" not in keep.profile("ada").context

    console.follow("Resolved")
    expect(console.page.locator(".sides .badge")).to_have_text(["Kept", "Retired"])
    console.press("Reopen")
    console.shows("No resolved conflicts")
    console.follow("Open")
    console.press("Keep both")
    console.shows("No open conflicts")
    assert keep.conflicts(user_id="ada", status="resolved").conflicts[0].resolution == "keep_both"


@both_ways
def test_status_shows_a_failed_job_and_retries_it(console, monkeypatch):
    def out_of_reach(*_, **__):
        raise Unavailable("The model is out of reach.")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr("threadkeep.engine.reading.Batch.work", out_of_reach)
        console.keep.import_chat(chat("team", *TEAM), "group_chat")
    console.open("status")
    for shown in ("Messages4", "Episodes0", "The model is out of reach.", "all-MiniLM-L6-v2"):
        console.shows(shown)
    console.check()
    console.press("Retry now")
    console.shows("Failed jobsNone.")
    console.shows("POST /v1/flush", ".table")
    assert console.keep.groups().groups[0].pending == 0


def test_a_key_is_asked_for_and_shows_only_what_it_may_read(console):
    page, keep = console.page, console.keep
    keep.import_chat(chat("team", *TEAM), "group_chat", wait=False)
    key = keep.create_key(user_id="ben")
    console.open("people")
    console.sign_in("tk_mistyped")
    console.shows("The last key was refused")
    console.refused(401)
    console.check()
    console.sign_in(key)
    expect(page.locator("tbody a")).to_have_text(["Ben"])
    console.follow("Status")
    console.shows("pinned", "[role=alert]")
    console.refused(403)
    console.press("Sign out")
    console.shows("This server needs a key")
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0


def test_the_keyboard_is_enough(console):
    page, keys = console.page, console.page.keyboard

    def tab_to(role, name):
        target = page.get_by_role(role, name=name).first
        expect(target).to_be_attached()
        for _ in range(30):
            if target.evaluate("element => element === document.activeElement"):
                return keys.press("Enter")
            keys.press("Tab")
        pytest.fail(f"Tab never reaches {name}.")

    console.keep.import_chat(chat("team", *TEAM), "group_chat", wait=False)
    console.keep.add_note("I keep bees.", user_id="ada")
    console.open("")
    tab_to("link", "Ask")
    expect(page.get_by_label("Question")).to_be_focused()
    keys.type("bees")
    keys.press("Shift+Tab")
    keys.press("Enter")
    tab_to("button", "Ada")
    console.shows("I keep bees.", ".hits")
    expect(page.get_by_role("button", name="Memory of Ada")).to_be_focused()


def test_a_view_that_fails_says_so_and_can_be_tried_again(console):
    console.open("people", id="nobody")
    console.shows("No such person")
    console.page.context.set_offline(True)
    console.follow("Status")
    console.shows("The server did not answer")
    console.page.context.set_offline(False)
    console.errors.clear()
    console.press("Try again")
    console.shows("Failed jobs")
