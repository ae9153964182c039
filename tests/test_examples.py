import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda

from examples.langgraph_agent import build_agent
from tests.support import DATA
from threadkeep import Threadkeep


class Parrot(BaseHTTPRequestHandler):
    """A scripted model that answers with its system prompt."""

    def do_POST(self):
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": prompt}}]}).encode())

    def log_message(self, *_):
        pass


def test_the_chat_loop_gives_the_model_what_was_said_before(sqlite_file):
    with HTTPServer(("127.0.0.1", 0), Parrot) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{model.server_port}"
        done = subprocess.run(
            [sys.executable, DATA.parent / "examples" / "chat_loop.py", "ada", "parrot"],
            input="My cat is called Biscuit.\nWhat is my cat called?\n",
            env=os.environ | {"OPENAI_BASE_URL": address, "OPENAI_API_KEY": "unused", "THREADKEEP_DB": sqlite_file},
            capture_output=True,
            text=True,
            check=True,
        )
        model.shutdown()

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
