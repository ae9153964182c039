from datetime import date, timedelta

import pytest

from tests.extract.reading import MONDAY, TEAM, only
from tests.support import chat
from threadkeep.extract.foresight import find_update, status
from threadkeep.model.claims import Statement

SAID, END = date(2025, 3, 3), date(2025, 3, 7)


@pytest.mark.parametrize(
    ("end", "promise", "change", "days_later", "expected"),
    [
        (END, True, None, 4, "open"),
        (END, True, None, 5, "overdue"),
        (END, False, None, 5, "expired"),
        (END, True, None, 60, "overdue"),
        (END, True, "done", 5, "done"),
        (None, False, None, 30, "open"),
        (None, True, None, 31, "expired"),
    ],
)
def test_status_follows_the_calendar(end, promise, change, days_later, expected):
    assert status(end, promise, change, SAID, SAID + timedelta(days=days_later)) == expected


def update(*texts):
    """What the last text does to one of those before it: its position, and the change."""
    *earlier, later = [
        Statement(number, only(text, TEAM), number, text, MONDAY + timedelta(hours=number), False, b"")
        for number, text in enumerate(texts)
    ]
    found = find_update(later, earlier)
    return found and (found[0].id, found[1])


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("I sent the invoice", (0, "done")),
        ("The workshop is cancelled", (1, "cancelled")),
        ("The workshop has moved to Friday", (1, "moved")),
        ("I'll send the invoice by Thursday", (0, "moved")),
        ("Ben will send the invoice by Thursday", None),
        ("I sent the parcel", None),
    ],
)
def test_a_later_claim_updates_the_plan_that_it_names(later, expected):
    assert update("I'll send the invoice by Wednesday", "The workshop is on Tuesday", later) == expected


def test_a_shared_name_alone_completes_nothing():
    assert update("I'll call Sam tomorrow", "I paid Sam") is None


def test_news_that_fits_two_plans_equally_updates_neither():
    plans = "I'll send the sales report by Friday", "I'll send the safety report by Friday"
    assert update(*plans, "I sent the report") is None


def test_chinese_plans_are_updated_too():
    assert update("我周五之前把报价单发给客户", "报价单已经发了") == (0, "done")


def test_a_report_of_finished_work_closes_the_speakers_promise(keep):
    lines = "ada: I'll write the test plan by Friday", "ben: Thanks", "cy: Good", "ada: The test plan is done"
    keep.import_chat(chat("team", *lines), scene="group_chat")
    [promise] = keep.memories(group_id="team", kind="foresight").memories
    assert (promise.subject, promise.status) == ("ada", "done")
