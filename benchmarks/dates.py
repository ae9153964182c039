"""How many labelled dates are read rightly, by us and by any date library that is installed.

    pip install dateparser parsedatetime recognizers-text-date-time "emoji<2"
    python -m benchmarks.dates DATA

The labels close a range such as "2 to 10 July" where its last unit begins, leaving the 10th out. We keep the 10th, so
`right` compares a range's last unit with the label, and `same_days` asks for the very same days.
"""

import argparse
import importlib.util
import json
import time
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

from threadkeep.language.dates import find_dates
from threadkeep.language.periods import whole

DAY = timedelta(days=1)
Answer = tuple[date, date, date]  # the first day, the day after the last, and that day as the labels would give it
Reader = Callable[[str, datetime, str], Iterator[Answer]]


def threadkeep(text: str, said: datetime, language: str) -> Iterator[Answer]:
    for found in find_dates(text, said.date(), language=language):
        after = found.end + DAY
        yield found.start, after, whole(found.end, found.grain).start if found.role == "range" else after


def dateparser(text: str, said: datetime, language: str) -> Iterator[Answer]:
    from dateparser.search import search_dates

    for _, moment in search_dates(text, languages=[language], settings={"RELATIVE_BASE": said}) or []:
        yield moment.date(), moment.date() + DAY, moment.date() + DAY


def parsedatetime(text: str, said: datetime, language: str) -> Iterator[Answer]:
    from parsedatetime import Calendar

    for moment, *_ in Calendar().nlp(text, said) or []:
        yield moment.date(), moment.date() + DAY, moment.date() + DAY


def recognizers_date_time(text: str, said: datetime, language: str) -> Iterator[Answer]:
    from recognizers_date_time import recognize_datetime

    for result in recognize_datetime(text, {"en": "en-us", "zh": "zh-cn"}[language], reference=said):
        for value in (result.resolution or {}).get("values", []):
            first, after = value.get("start") or value.get("value"), value.get("end")
            if value["type"] in ("date", "daterange") and first and first[0].isdigit():
                start = date.fromisoformat(first)
                end = date.fromisoformat(after) if after else start + DAY
                yield start, end, end


def score(read: Reader, rows: list[dict], language: str) -> dict[str, float]:
    """Only a reader's first answer counts."""
    next(read(rows[0]["text"], datetime.fromisoformat(rows[0]["said_at"]), language), None)  # loads its rules
    right = same_days = first_day = 0
    started = time.process_time()
    for row in rows:
        start, after, as_labelled = next(
            read(row["text"], datetime.fromisoformat(row["said_at"]), language), [None] * 3
        )
        accepted = dict(map(_days, row["accepted"]))
        first_day += start in accepted
        same_days += start in accepted and accepted[start] == after
        right += start in accepted and accepted[start] in (after, as_labelled)
    shares = {"right": right, "same_days": same_days, "first_day": first_day}
    milliseconds = 1000 * (time.process_time() - started)
    return {name: round(total / len(rows), 3) for name, total in (shares | {"ms_per_row": milliseconds}).items()}


def _days(label: dict[str, str]) -> tuple[date, date]:
    start = date.fromisoformat(label["start"])
    return start, date.fromisoformat(label["end_exclusive"]) if label["end_exclusive"] else start + DAY


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    readers = (threadkeep, dateparser, parsedatetime, recognizers_date_time)
    for language in ("en", "zh"):
        lines = (data / "dates" / f"{language}.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines]
        for read in filter(lambda read: importlib.util.find_spec(read.__name__), readers):
            labels = {"language": language, "reader": read.__name__, "rows": len(rows)}
            print(json.dumps(labels | score(read, rows, language)))


if __name__ == "__main__":
    main()
