"""Who is who: the end user behind a name in an export, and which sender is an assistant."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from threadkeep.model.chats import Participant
from threadkeep.model.imports import Format, ImportOptions

_ASSISTANT = re.compile(
    r"(?<![a-z])(?:assistant|(?:chat|ro)?bot|(?:chat)?gpt|copilot)(?![a-z])"
    r"|^(?:ai|agent|model|claude|gemini)[\W\d_]*$|助手|机器人",
    re.IGNORECASE,
)
_ANONYMOUS = re.compile(r"unknown(?: speaker)?|(?:speaker|guest|participant)[ _]?(?:\d+|[a-z])?", re.IGNORECASE)


class Sender(NamedTuple):
    """Someone as an export knows them."""

    id: str | None = None
    name: str | None = None
    assistant: bool = False
    me: bool = False  # whoever made the export

    @property
    def key(self) -> str:
        return self.id or self.name or "unknown"


ME = Sender("user", me=True)


def tidy(text: str) -> str:
    """Text without the differences that saving a file again brings, for making ids from."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def end_user(sender: Sender, source: Format, group_id: str, options: ImportOptions) -> str:
    sender = sender._replace(name=tidy(sender.name or ""))
    if mapped := options.map.get(sender.id or "") or options.map.get(sender.name or ""):
        return mapped
    if options.user and not sender.assistant and (sender.me or options.user.casefold() == sender.key.casefold()):
        return options.user
    if sender.id:
        return f"{source}:{sender.id}"
    if _ANONYMOUS.fullmatch(sender.key):  # "Speaker 1" is someone else in every meeting
        return f"{group_id}:{sender.key}"
    # A bare name comes from the exporter's address book, and the Sam in someone else's is a stranger.
    return ":".join(filter(None, [source, options.user, sender.key]))


def by_role(role: str, name: str | None = None) -> Sender | None:
    """The sender of a turn in a log of an assistant's chat; None for a system prompt, a tool or the like."""
    role = role.strip().lower()
    if role in ("user", "human"):
        return Sender(name=name) if name else ME
    if role in ("assistant", "ai", "bot", "model"):
        return Sender("assistant", name or "Assistant", assistant=True)
    return None


def settle_assistant(
    people: Mapping[str, Participant], senders: Collection[str], fix: str
) -> tuple[dict[str, Participant], list[str]]:
    """The people of an assistant chat, and a warning unless it was clear who the assistant is."""
    if len(senders) < 2 or any(people[sender].assistant for sender in senders):
        return dict(people), []
    named = [sender for sender in senders if _sounds_like_assistant(people[sender])]
    if len(named) != 1:
        return dict(people), [f"No sender is marked as the assistant, so all of them count as people. {fix}"]
    assistant = replace(people[named[0]], assistant=True)
    return {**people, named[0]: assistant}, [f"Took {assistant.id} for the assistant, by its name. {fix}"]


def _sounds_like_assistant(person: Participant) -> bool:
    return any(_ASSISTANT.search(label) for label in (person.id.rpartition(":")[2], person.name or ""))
