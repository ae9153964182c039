import pytest

from threadkeep.language.words import count_tokens, language_of, terms


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("where did she go", "I went"),
        ("RUNNING", "runs"),
        ("cafe", "Café"),
        ("ｗｉｆｉ", "wifi"),
        ("过敏", "我对花生过敏"),
        ("книга", "книги"),
        ("東京", "東京に行きます"),
    ],
)
def test_other_forms_of_a_word_share_its_terms(asked, said):
    assert terms(asked)
    assert set(terms(asked)) <= set(terms(said))


def test_stop_words_and_marks_are_no_terms():
    assert terms("It’s what we were… 🎉 我们的") == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("ok", "en"),
        ("I met 王芳 at the office and we had tea", "en"),
        ("我搭FastAPI服务，HTTP先行", "zh"),
        ("明日は東京に行きます", "other"),
        ("Ich bin morgen nicht im Büro", "other"),
        ("Я живу в Москве", "other"),
    ],
)
def test_a_text_has_the_language_of_its_grammar(text, language):
    assert language_of(text) == language


def test_digits_and_han_characters_count_for_more_than_letters():
    assert [count_tokens(text) for text in ("", "abcdefgh", "12345678", "我对花生过敏")] == [0, 2, 8, 9]
