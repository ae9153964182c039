"""The two calls of a chat loop: record a turn, and get the context for the next prompt."""

import secrets

from threadkeep.engine import ingest, profiles, recall, rosters
from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput
from threadkeep.language.words import count_tokens
from threadkeep.model.chats import MAX_ID_LENGTH, Chat, Message, Participant, assistant_of
from threadkeep.model.groups import Imported
from threadkeep.model.profiles import ProfileRequest
from threadkeep.model.recall import MAX_QUERY_LENGTH, RecallRequest
from threadkeep.model.turns import Context, ContextRequest, NewTurn

PROFILE_SHARE = 0.5  # of the budget, at most
RECALLED = "From earlier conversations:\n"


def record(engine: Engine, turn: NewTurn) -> Imported:
    """Durable and found by keyword on return. The worker extracts it."""
    engine.require_user(turn.user_id)
    # The id starts with the user's, so that two people's session "1" never becomes one group that both can read.
    group_id = f"{turn.user_id.replace('%', '%25').replace('/', '%2F')}/{turn.session_id}"
    if len(group_id) > MAX_ID_LENGTH:
        raise InvalidInput(f"user_id and session_id may have {MAX_ID_LENGTH - 1} characters together.")
    user = Participant(turn.user_id, turn.name)
    assistant = Participant(assistant_of(turn.user_id), "Assistant", assistant=True)
    sender = user if turn.role == "user" else assistant
    message = Message(turn.message_id or secrets.token_hex(8), turn.time, sender.id, turn.text)
    chat = Chat(group_id, [user, assistant], [message], "assistant", real_ids=True)
    result = Imported(group_id=group_id)
    with engine.write() as db:
        rosters.require_own(db, group_id, turn.user_id)
        ingest.store_batch(engine, db, chat, chat.messages, result, flush=False)
    engine.wake.set()
    return result


def context(engine: Engine, request: ContextRequest) -> Context:
    user_id, now = request.user_id, request.now
    budget = max(int(request.max_tokens * PROFILE_SHARE), 1)
    persona = profiles.profile(engine, ProfileRequest(user_id=user_id, now=now, max_tokens=budget)).context
    lead = f"{persona}\n\n{RECALLED}" if persona else RECALLED
    left = max(request.max_tokens - count_tokens(lead), 1)
    question = RecallRequest(user_id=user_id, now=now, query=request.text[:MAX_QUERY_LENGTH], max_tokens=left)
    found = recall.recall(engine, question, already_said=request.text)
    return Context(context=lead + found.context if found.context else persona, hits=found.hits, warnings=found.warnings)
