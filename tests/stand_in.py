"""A scripted LLM on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn(ThreadingHTTPServer):
    """An OpenAI-compatible endpoint. `reply` maps a prompt's data to an answer, a text or a status."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.settings = {"llm_url": f"http://127.0.0.1:{self.server_port}/v1", "llm_model": "stand-in"}
        self.requests, self.reply, self.headers = [], None, {"retry-after-ms": "1"}

    def handle_error(self, *_):
        pass  # a client that gave up


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"authorization": self.headers["Authorization"]})
        asked = request["messages"][1]["content"]
        reply = self.server.reply(json.loads(asked) if "response_format" in request else asked)
        content = reply if isinstance(reply, str) else json.dumps(reply)
        body = {"choices": [{"message": {"content": content}}], "usage": {"prompt_tokens": 70, "completion_tokens": 30}}
        self.send_response(reply if isinstance(reply, int) else 200)
        for name, value in {"Content-Type": "application/json", **self.server.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps({"error": request} if isinstance(reply, int) else body).encode())

    def log_message(self, *_):
        pass
