import pytest

from threadkeep.errors import InvalidInput

TEAMS = """\
WEBVTT

NOTE written by a machine

a/1-0
00:00:01.000 --> 00:00:03.000 align:start
<v Ana Ruiz>I'll send the
<i>Q&amp;A</i></v>

00:03.000 --> 00:04.000
<v Ana Ruiz>by Friday.</v>

01:00:05.500 --> 01:00:06.000
<v.loud Ben>Note: thanks.</v> <v Speaker 1>Bye.
"""


def test_voice_tags_and_sentences_across_cues(imported):
    result = imported(TEAMS, "2026-03-01 10.00 Planning.vtt", timezone="Europe/Paris")
    assert result.texts == ["I'll send the Q&A by Friday.", "Note: thanks.", "Bye."]
    assert result.senders == ["webvtt:Ana Ruiz", "webvtt:Ben", f"{result.groups[0]}:Speaker 1"]
    assert result.times[:2] == ["2026-03-01T10:00:01+01:00", "2026-03-01T11:00:05.500000+01:00"]


def test_labels_and_a_start_in_utc(imported):
    text = "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nAna: Ready: go.\n"
    result = imported(text, "GMT20260301-100000_Recording.vtt", timezone="Asia/Tokyo")
    assert (result.senders, result.texts) == (["webvtt:Ana"], ["Ready: go."])
    assert result.times == ["2026-03-01T10:00:01+00:00"]


def test_no_date_is_warned_about(imported):
    assert "no dates" in imported(TEAMS).warnings


def test_a_broken_cue(imported):
    with pytest.raises(InvalidInput, match="line 3"):
        imported("WEBVTT\n\nsoon --> later\nHi\n")
