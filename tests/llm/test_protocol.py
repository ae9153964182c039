"""What real model servers need of a request, and what they may answer."""

import pytest

from tests.stand_in import Handler
from threadkeep.extract.prompts import Proposal, Reply
from threadkeep.llm import BadAnswer, Llm, Prompt
from threadkeep.model.enrichment import LlmUse
from threadkeep.settings import Settings


@pytest.fixture
def llm(model):
    opened = Llm(Settings(**model.settings))
    yield opened
    opened.close()


def test_a_choice_that_may_be_null_is_spelled_so_that_llama_cpp_enforces_it(llm, model):
    model.reply = lambda _: {"title": "", "episode": "", "claims": []}

    llm.ask(Prompt("", {}, 10), Proposal, LlmUse())

    schema = model.requests[0]["response_format"]["json_schema"]["schema"]
    aspect = schema["$defs"]["ProposedClaim"]["properties"]["aspect"]
    assert (aspect["type"], "allergy" in aspect["enum"], "anyOf" in aspect) == (["string", "null"], True, False)


def test_an_answer_that_ran_out_of_tokens_says_so(llm, monkeypatch):
    def cut_off(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.send_response(200)
        handler.send_header("Content-Type", "application/json")
        handler.end_headers()
        handler.wfile.write(b'{"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}')

    monkeypatch.setattr(Handler, "do_POST", cut_off)

    with pytest.raises(BadAnswer, match="cut off at 10 tokens"):
        llm.ask(Prompt("", {}, 10), Reply, LlmUse())
