"""Listing and searching people and groups, and counting messages by month."""

from datetime import datetime

import pytest

from tests.support import chat


def test_users_are_listed_with_their_counts_and_found_by_id_or_name(keep, http):
    team = chat("team", "ada: Hello.", "u2: Hi.", "bot: Hello both.")
    team["conversation_meta"] |= {"name": "Straße"}
    team["conversation_meta"]["user_details"]["u2"]["full_name"] = "Inês"
    keep.import_chat(team, "group_chat", wait=False)
    keep.import_chat(chat("hers", "ada: Hello again."), "assistant", wait=False)
    for verb in ("love", "hate"):
        keep.add_note(f"I {verb} ramen.", user_id="cy")

    def found(**options):
        page = keep.users(**options)
        return [tuple(user.model_dump().values()) for user in page.users], page.total

    ada, ines, cy = ("ada", "Ada", 2, 0), ("u2", "Inês", 1, 0), ("cy", None, 0, 1)
    assert found() == ([ada, ines, cy], 3)
    assert found(limit=1, offset=1) == ([ines], 3)
    assert found(search="INÊ") == found(search="u2") == found(user_id="u2") == ([ines], 1)
    assert found(disputed=True) == ([cy], 1)
    assert found(user_id="nobody") == found(user_id="bot") == ([], 0)
    assert [group.group_id for group in keep.groups(search="STRASSE").groups] == ["team"]
    assert keep.groups(search="her").total == 1

    pinned = {"X-End-User-ID": "ada"}
    assert [user["user_id"] for user in http.get("/v1/users", headers=pinned).json()["users"]] == ["ada"]
    assert http.get("/v1/users?user_id=cy", headers=pinned).status_code == 403
    keep.erase("u2")
    assert found() == ([ada, cy], 2)


@pytest.mark.parametrize("year", [2024, 1968])
def test_activity_counts_by_the_local_day_and_names_topics(keep, year):
    start = datetime.fromisoformat(f"{year}-02-29T23:58:00-08:00")
    keep.import_chat(
        chat("team", "ada: I keep bees.", "ben: How many hives?", "ada: Three.", start=start), "group_chat"
    )
    february, march = keep.activity(group_id="team").months
    assert (february.month, february.first_time, february.days) == (f"{year}-02", start, [0] * 28 + [2])
    assert (march.month, march.days) == (f"{year}-03", [1] + [0] * 30)
    episode = keep.memories(group_id="team", kind="episode", order="oldest").memories[0]
    assert [(topic.episode_id, topic.title) for topic in february.topics] == [(episode.id, episode.title)]
    assert keep.activity(user_id="nobody", group_id="team").months == []
