"""A stand-in for an OpenAI-compatible server, on loopback, that plays whatever script it is given."""

import json
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass
class Raw:
    """A whole HTTP response."""

    status: int
    body: str
    headers: dict = field(default_factory=dict)


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {
        "id": "1",
        "object": "chat.completion",
        "created": 0,
        "model": "loopback",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
    }
    return Raw(200, json.dumps(body))


@dataclass
class Server:
    url: str
    requests: list


@contextmanager
def llm_server(script):
    """`script` maps a request's body to a Raw response, to the reply's text, or to data to send as JSON text."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body | {"path": self.path})
            reply = script(body)
            if not isinstance(reply, Raw):
                reply = completion(reply if isinstance(reply, str) else json.dumps(reply))
            with suppress(ConnectionError):  # The client may have timed out.
                self.send_response(reply.status)
                headers = {"Content-Type": "application/json", "Content-Length": len(reply.body.encode())}
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(reply.body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield Server(f"http://127.0.0.1:{server.server_port}/v1", requests)
        finally:
            server.shutdown()
