"""How soon each page of the console is usable, with a 100,000-message group and 10,000 people.

    python -m benchmarks.console DATA [--db FILE]

A page is usable once its content is drawn and nothing on it is loading. Each is opened in a new browser profile, with
nothing cached in it or in the server but the encoder; and then once more.
"""

import argparse
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.speed import seeding
from benchmarks.speed.harness import chats, report, serving
from threadkeep import Threadkeep

# Each page, and what shows that its content is there.
PAGES = {
    "": ".drop",
    "conversations": ".table",
    "conversations?search=chat 9999": ".table",
    "conversations?id=large": ".cell",
    "conversations?id=large&since=2014-12-01T00:00:00Z": ".cell",
    "conversations?id=large&tab=decisions": ".memory, .empty",
    "conversations?id=large&tab=promises": ".memory, .empty",
    "people": ".table",
    "people?search=user9999": ".table",
    "people?id=user5000": ".topic, .empty",
    "people?id=ada": ".topic",  # she wrote half of the large group
    "people?id=ada&tab=facts": ".memory",
    "people?id=ada&tab=foresight": ".track",
    "people?id=ada&tab=changes": ".topic, .empty",
    "people?id=ada&tab=notes": ".empty",
    "conflicts": ".conflict, .empty",
    "status": ".figures",
    "ask?user=user5000&q=Where did you go on holiday?": ".hits",
    "ask?group=large&q=Where did you go on holiday?": ".hits",
}
USABLE = "content => document.querySelector(content) && !document.querySelector('[aria-busy=true]')"


def seed(db, data, folder):
    cells = seeding.templates(f"{folder}/templates.db", chats(data / "recall" / "realtalk"))
    with Threadkeep(db, background=False) as keep:
        seeding.fill(keep, cells, "large", ["ada", "ben"], 100_000)
        for number in range(10_000):
            seeding.fill(keep, cells, f"chat {number}", [f"user{number}"], 10)


def milliseconds(browser, url, content):
    with browser.new_context() as context:
        page = context.new_page()
        started = time.perf_counter()
        page.goto(url, wait_until="commit")
        while not page.evaluate(USABLE, content):  # the page's policy forbids the `eval` in `wait_for_function`
            if time.perf_counter() - started > 60:
                raise SystemExit(f"{url} shows: {page.inner_text('main')}")
            time.sleep(0.02)
        return 1000 * (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds recall/realtalk")
    parser.add_argument("--db", type=Path, help="keep the seeded store in this file, or use it if it exists")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        db = arguments.db or Path(folder, "large.db")
        if not db.exists():
            seed(db, arguments.data, folder)
        with serving(db) as server, sync_playwright() as playwright:
            server.recall("warm up", user_id="user0")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for view, content in PAGES.items():
                first, again = (milliseconds(browser, f"{server.url}/#/{view}", content) for _ in range(2))
                report(f"`#/{view}`", f"{first:,.0f} ms, then {again:,.0f}", "ms")


if __name__ == "__main__":
    main()
