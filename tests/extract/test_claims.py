import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.extract.reading import ASSISTANT, BOT, NOTES, PAIR, TEAM, claims, only, said, turn
from threadkeep.extract.claims import read_turns, sentences_naming, without_spans
from threadkeep.extract.remarks import NAME


@pytest.mark.parametrize(
    ("note", "quotes", "texts"),
    [
        (
            "User prefers concise replies and uses dark mode",
            ["User prefers concise replies", "uses dark mode"],
            ["User prefers concise replies.", "User uses dark mode."],
        ),
        (
            "Prefers window seats, allergic to peanuts",
            ["Prefers window seats", "allergic to peanuts"],
            ["Ada prefers window seats.", "Ada is allergic to peanuts."],
        ),
        (
            "User is interested in hiking, chess and jazz",
            ["User is interested in hiking, chess and jazz"],
            ["User is interested in hiking, chess and jazz."],
        ),
        (
            "用户喜欢简洁的回复，使用深色模式",
            ["用户喜欢简洁的回复", "使用深色模式"],
            ["用户喜欢简洁的回复。", "用户使用深色模式。"],
        ),
    ],
)
def test_a_note_splits_into_claims_with_exact_spans(note, quotes, texts):
    found = claims(note, NOTES)
    assert [note[slice(*claim.span)] for claim in found] == quotes
    assert [claim.text for claim in found] == texts


@pytest.mark.parametrize(
    ("note", "category"),
    [
        ("User lives in Berlin", "persona"),
        ("User switched to light mode", "persona"),
        ("Timezone: Europe/Berlin", "persona"),
        ("User clicked the pricing page", "event"),
        ("User is travelling to Japan next week", "event"),
        ("User opted out of marketing emails", "decision"),
        ("User subscribed to the weekly newsletter", "decision"),
        ("User said: “Please stop sending me marketing emails.”", "decision"),
        ("User chose the annual plan", "decision"),
        ("用户昨天查看了价格页面", "event"),
        ("用户已退订营销邮件", "decision"),
    ],
)
def test_a_notes_category_is_inferred(note, category):
    assert only(note, NOTES).category == category


@pytest.mark.parametrize(
    ("note", "cut", "left"),
    [
        ("User prefers concise replies and uses dark mode", 1, "User prefers concise replies"),
        ("User prefers concise replies and uses dark mode.", 0, "User uses dark mode."),
        ("Likes jazz. Dislikes cilantro.", 0, "Dislikes cilantro."),
        ("用户喜欢简洁的回复，使用深色模式", 0, "用户使用深色模式"),
    ],
)
def test_a_claim_is_cut_out_of_a_note_and_the_rest_still_reads(note, cut, left):
    assert without_spans(note, [claims(note, NOTES)[cut].span]) == left


def test_another_language_is_quoted_with_attribution():
    assert said("Vivo en Madrid con mi hermana y dos gatos. ¿Y tú qué tal?") == [
        "Ada: “Vivo en Madrid con mi hermana y dos gatos.”"
    ]


def test_an_assistant_makes_no_claims():
    assert said("I prefer dark mode", speaker=BOT) == []


def test_rejected_words_yield_no_claim():
    assert said("I live in Leeds. I teach piano.", rejected=((2, 6),)) == ["Ada teaches piano."]


def test_sentences_are_found_by_a_whole_name():
    text = "Ann is here. Annual leave is over. 我和Ann去了。"
    assert [text[slice(*span)] for span in sentences_naming(text, ["Ann"])] == ["Ann is here.", "我和Ann去了。"]


def test_the_scorer_keeps_facts_and_drops_small_talk(encoders):
    facts = ["I coach a rowing crew", "My brother owns a vineyard", "I went to the dentist yesterday."]
    talk = ["My brain is fried", "I like your idea", "I guess the weather is a factor"]
    readings = list(read_turns([turn(text) for text in facts + talk], ASSISTANT, encoders.get(encoders.english_id)))
    assert [len(reading.claims) for reading in readings] == [1, 1, 1, 0, 0, 0]


PIECES = """
    I i'm my me we our you it that and but because if when since given which who the a to not do will have been is was
    like love think went sent allergic tomorrow Friday until by 5 9999 years Ben @ben sister she please let's as for
    remember so yes no mine what how , . ! ? : ; - ( ) " “ ” ' ` ``` … 😀 \u0130 \ue000
    我 我们 的 了 要 会 你 妈 明天 过敏 如果 吗 ， 。 ： 用户 负责 因为
"""
CHATTER = st.builds(str.join, st.sampled_from([" ", " ", ""]), st.lists(st.sampled_from(PIECES.split()), max_size=14))
QUESTIONS = st.sampled_from([None, "Do you?", "Can you send it, Ada?", "How many cats do you have?", "你住哪？"])


@settings(max_examples=600, deadline=None, derandomize=True)
@given(CHATTER | st.text(max_size=60), QUESTIONS | CHATTER, st.sampled_from([ASSISTANT, PAIR, TEAM, NOTES]))
def test_any_text_yields_claims_on_its_own_words(text, question, room):
    found = claims(text, room, after=question if room.scene else None)
    for claim in found:
        assert 0 <= claim.span[0] <= claim.span[1] <= len(text)
        assert claim.text
        assert NAME in text + (question or "") or NAME not in claim.text
        assert claim.start is None or claim.end is None or claim.start <= claim.end
    assert len(without_spans(text, [claim.span for claim in found[1:]])) <= 2 * len(text) + len("I am ")


def test_an_endless_sentence_is_data_in_a_chat_and_shortened_in_a_note():
    text = "I like tea and " * 5000
    assert said(text) == []
    assert len(only(text, NOTES).text) < 1000
