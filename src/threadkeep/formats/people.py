"""Telling an assistant from a person where a file doesn't mark it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from threadkeep.model.chats import Participant

_ASSISTANT = re.compile(
    r"(?<![a-z])(?:assistant|(?:chat|ro)?bot|(?:chat)?gpt|copilot)(?![a-z])"
    r"|^(?:ai|agent|model|claude|gemini)[\W\d_]*$|助手|机器人",
    re.IGNORECASE,
)


def settle_assistant(
    people: Mapping[str, Participant], senders: Collection[str], fix: str
) -> tuple[dict[str, Participant], list[str]]:
    """The people of an assistant chat, and a warning unless it was clear who the assistant is."""
    if len(senders) < 2 or any(people[sender].assistant for sender in senders):
        return dict(people), []
    named = [sender for sender in senders if _ASSISTANT.search(sender) or _ASSISTANT.search(people[sender].name or "")]
    if len(named) != 1:
        return dict(people), [f"No sender is marked as the assistant, so all of them count as people. {fix}"]
    assistant = replace(people[named[0]], assistant=True)
    return {**people, named[0]: assistant}, [f"Took {assistant.id} for the assistant, by its name. {fix}"]
