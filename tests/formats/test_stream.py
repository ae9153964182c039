import io
import json
from datetime import UTC, datetime
from pathlib import PurePosixPath
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadkeep.errors import InvalidInput
from threadkeep.formats import stream
from threadkeep.formats.files import File

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.floats(-1e30, 1e30) | st.text(max_size=60),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=4),
    max_leaves=8,
)


def records(text, chunk):
    file = File(PurePosixPath("a.json"), len(text), datetime.now(UTC), lambda: io.BytesIO(text.encode()))
    with patch.object(stream, "CHUNK", chunk), stream.streamed(file) as cursor:
        return [record for _, record in cursor.records(["all"])]


@settings(max_examples=60, deadline=None)
@given(st.lists(VALUES, max_size=6), st.integers(1, 70), st.sampled_from([None, 2]))
def test_any_chunk_size_gives_what_the_whole_file_would(values, chunk, indent):
    assert records(json.dumps({"n": 1, "all": values}, indent=indent), chunk) == values


@pytest.mark.parametrize("chunk", [1, 7, 1000])
@pytest.mark.parametrize("ending", ['{"b": tru}]', '{"b": 1} {', '{"b": "open', "1,]"])
def test_a_fault_is_placed_where_the_standard_parser_puts_it(chunk, ending):
    text = "[\n" + '  {"a": "some words here"},\n' * 9 + "  " + ending
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(text)
    with pytest.raises(InvalidInput, match=f"line {expected.value.lineno}, column [0-9]+") as caught:
        records(text, chunk)
    # Python 3.13 points at a trailing comma, and earlier versions just after it.
    assert abs(int(caught.value.problems[0].place.split()[-1]) - expected.value.colno) <= ending.endswith(",]")


def test_half_an_emoji_is_replaced():
    assert records(r'["a\ud83d\u0041", "\udc00"]', 100) == ["a\ufffdA", "\ufffd"]


def test_one_value_is_bounded(monkeypatch):
    monkeypatch.setattr(stream, "MAX_HELD", 100)
    with pytest.raises(InvalidInput, match="value may hold"):
        records(json.dumps(["x" * 500]), 10)
