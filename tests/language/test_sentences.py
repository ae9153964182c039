import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadkeep.language.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["I saw Dr. Okafor at 3 p.m. today.", "It went well!"],
        ["I take vitamin D.", "It helps."],
        ["J. Smith paid $3.50 at example.com."],
        ["Well... maybe not.", "Really?!"],
        ["We shipped 🎉", "Now lunch"],
        ["Steps: 1. Soak the roots."],
        ["我到了。", "你呢？", "推荐：1. 烤鸭。"],
    ],
)
def test_sentences_end_where_a_reader_would_stop(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.text(st.sampled_from("aI1 .!?\n。我”🎉")))
def test_nothing_but_space_is_lost(text):
    assert "".join("".join(text[start:end].split()) for start, end in sentences(text)) == "".join(text.split())
