import os
import subprocess
import sys

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda

from examples.langgraph_agent import build_agent
from tests.support import DATA
from threadkeep import Threadkeep


def test_the_chat_loop_gives_the_model_what_was_said_before(sqlite_file, model):
    model.reply = lambda _: model.requests[-1]["messages"][0]["content"]  # its system prompt
    endpoint = {"OPENAI_BASE_URL": model.settings["llm_url"], "OPENAI_API_KEY": "unused"}
    done = subprocess.run(
        [sys.executable, DATA.parent / "examples" / "chat_loop.py", "ada", "stand-in"],
        input="My cat is called Biscuit.\nWhat is my cat called?\n",
        env=os.environ | endpoint | {"THREADKEEP_DB": sqlite_file},
        capture_output=True,
        text=True,
        check=True,
    )

    first, second = done.stdout.split("\n", 1)
    assert "Biscuit" not in first
    assert "Biscuit" in second
    with Threadkeep(sqlite_file) as keep:
        assert "Biscuit" in keep.profile("ada").context


def test_the_agent_remembers_each_person_apart(sqlite_file, monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    with Threadkeep(sqlite_file) as keep:
        agent = build_agent(RunnableLambda(lambda messages: AIMessage(messages[0].text)), keep)

        def ask(user_id, text):
            return agent.invoke({"messages": [("user", text)], "user_id": user_id})["messages"][-1].text

        assert "Biscuit" not in ask("ada", "My cat is called Biscuit.")
        assert "Biscuit" in ask("ada", "What is my cat called?")
        assert "Biscuit" not in ask("ben", "What is my cat called?")
