"""Reads a line as the engine would, without a database."""

from datetime import UTC, datetime, timedelta

from threadkeep.extract.claims import drafts_of
from threadkeep.model.claims import Room, Speaker, Turn

ADA, BEN, CY = Speaker(1, "Ada"), Speaker(2, "Ben"), Speaker(3, "Cy")
BOT = Speaker(4, "Bot", assistant=True)
ASSISTANT = Room("assistant", [ADA, BOT])
PAIR = Room("group_chat", [ADA, BEN])
TEAM = Room("group_chat", [ADA, BEN, CY])
NOTES = Room(None, [ADA])
MONDAY = datetime(2025, 3, 3, 9, tzinfo=UTC)


def turn(text, after=None, speaker=ADA, **fields):
    previous = Turn(BEN, after, MONDAY - timedelta(minutes=1)) if after else None
    return Turn(speaker, text, MONDAY, previous=previous, **fields)


def claims(text, room=ASSISTANT, **options):
    """What the rules draft, before the scorer has its say."""
    return [draft.claim for draft in drafts_of(turn(text, **options), room)]


def said(text, room=ASSISTANT, **options):
    return [claim.text for claim in claims(text, room, **options)]


def only(text, room=ASSISTANT, **options):
    [claim] = claims(text, room, **options)
    return claim
