from tests.support import texts
from threadkeep.language.words import count_tokens


def test_the_next_context_holds_the_profile_and_earlier_turns_but_not_the_turn_itself(keep):
    keep.record("I am allergic to peanuts.", user_id="ada", name="Ada")
    keep.record("The Thai place on Quill Lane has a nut-free menu.", user_id="ada", role="assistant")
    keep.flush(user_id="ada")
    question = "Which Thai place did you suggest?"
    keep.record(question, user_id="ada", session_id="next day")

    found = keep.context(question, user_id="ada")

    assert "Ada is allergic to peanuts" in found.context
    assert "Quill Lane" in found.context
    assert question not in found.context
    for budget in (1, 15, 40):
        assert count_tokens(keep.context(question, user_id="ada", max_tokens=budget).context) <= budget


def test_two_peoples_sessions_never_meet(keep):
    keep.record("I keep bees.", user_id="a/b", session_id="c")
    keep.record("I play the oboe.", user_id="a", session_id="b/c")
    keep.record("I own a canoe.", user_id="d", session_id="c")

    assert [texts(keep.memories(user_id=user, kind=["message"])) for user in ("a/b", "a", "d")] == [
        ["I keep bees."],
        ["I play the oboe."],
        ["I own a canoe."],
    ]


def test_a_retried_turn_is_stored_once(keep):
    assert [keep.record("Hello", user_id="ada", message_id="1").added for _ in range(2)] == [1, 0]
