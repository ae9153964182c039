import pytest

from threadkeep.formats.times import Clock, date_order


@pytest.mark.parametrize(
    ("written", "moment"),
    [
        ("2026-02-01T10:00:00Z", "2026-02-01T10:00:00+00:00"),
        ("2026-02-01 10:00", "2026-02-01T10:00:00+01:00"),
        ("2026-07-01 10:00", "2026-07-01T10:00:00+02:00"),
        ("2026-02-01 12.30", "2026-02-01T12:30:00+01:00"),
        ("2026/2/1 下午3:04", "2026-02-01T15:04:00+01:00"),
        ("2026年2月1日 晚上12:04", "2026-02-01T00:04:00+01:00"),
        ("2026-02-01 1:04 nachts", "2026-02-01T01:04:00+01:00"),
        ("2026-02-01 11:04 nachts", "2026-02-01T23:04:00+01:00"),
        ("2026. 2. 1. 오후 3:04", "2026-02-01T15:04:00+01:00"),
        ("13.1.2026 klo 9.05", "2026-01-13T09:05:00+01:00"),
        ("1/13/26, 12:05\u202fAM", "2026-01-13T00:05:00+01:00"),
        ("13/1/26, 12:05\xa0p.\xa0m.", "2026-01-13T12:05:00+01:00"),
        ("2/2/26 8:00", "2026-02-02T08:00:00+01:00"),
        ("Feb 1st, 2026 at 3:04 PM", "2026-02-01T15:04:00+01:00"),
        ("Sun, 01 Feb 2026 10:00:00 -0530", "2026-02-01T10:00:00-05:30"),
        ("2026-02-01 10:00:00.25 UTC", "2026-02-01T10:00:00.250000+00:00"),
        (1769940000, "2026-02-01T10:00:00+00:00"),
        ("1769940000500", "2026-02-01T10:00:00.500000+00:00"),
    ],
)
def test_spellings(written, moment):
    assert Clock("Europe/Berlin").read(written).isoformat() == moment


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2026 10:00", "--date-order"),
        ("2026-02-30T10:00:00Z", "not a day"),
        ("2026-02-01 25:00", "time of day"),
        ("13/1/69 10:00", "not a day"),
        ("0001-01-01T00:00:00+14:00", "1900 to 2200"),
        ("2026-02-01 10:00 CST", "expected a date"),
        ("202602011000", "expected a date"),
        (46054.5, "expected a date"),
        (None, "expected a date"),
    ],
)
def test_refusals(written, cause):
    with pytest.raises(ValueError, match=cause):
        Clock().read(written)


def test_a_chosen_order_is_never_overruled():
    with pytest.raises(ValueError, match="order mdy"):
        Clock(order="mdy").read("13/01/2026")


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        (["01/02/26", "13/02/26"], "dmy"),
        (["01/02/26", "01/13/26"], "mdy"),
        (["11/01/26", "02/02/26"], "dmy"),
        (["01/02/26", "01/03/26"], None),
        (["2026-02-01"], None),
    ],
)
def test_order_of_a_log(dates, order):
    assert date_order(dates, chronological=True) == order


def test_a_short_year_that_may_come_first_needs_the_option():
    dates = ["26/01/15", "26/01/16", "26/01/17"]
    with pytest.raises(ValueError, match="--date-order"):
        Clock(order=date_order(dates)).read(dates[0])
    assert Clock(order="ymd").read(dates[0]).isoformat() == "2026-01-15T00:00:00+00:00"
