"""Answering a question in the LLM's words, from what is recalled for it."""

from threadkeep.engine import enrichment, recall
from threadkeep.engine.core import Engine
from threadkeep.extract import prompts
from threadkeep.model.enrichment import Answer, LlmUse
from threadkeep.model.notes import PII
from threadkeep.model.recall import RecallRequest
from threadkeep.recall.context import build_context
from threadkeep.store import enrichments


def answer(engine: Engine, request: RecallRequest) -> Answer:
    """An answer that cites nothing, or something that it was not shown, counts as none."""
    engine.llm.require()
    hits = [hit for hit in recall.recall(engine, request).hits if PII not in hit.tags]
    if not hits:
        return Answer(answer=None, citations=[])
    lines = [build_context([hit], {}, request.query, max(request.max_tokens // len(hits), 1)) for hit in hits]
    prompt, use = prompts.for_question(request.query, f"{request.as_of or request.now:%a %Y-%m-%d}", lines), LlmUse()
    enrichment.check_budget(engine, prompt)
    try:
        reply = engine.llm.ask(prompt, prompts.Reply, use)
    finally:
        with engine.write() as db:
            enrichments.spend(db, use)
    cited = dict.fromkeys(reply.citations)
    if not (reply.answer.strip() and cited and all(0 < number <= len(hits) for number in cited)):
        return Answer(answer=None, citations=[])
    return Answer(answer=reply.answer.strip(), citations=[hits[number - 1] for number in cited])
