"""Wait for a local LLM server, and fail unless it holds a reply to a JSON schema. Usage: await_model.py URL"""

import json
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

PATIENCE = 60  # Seconds.
SCHEMA = {
    "type": "object",
    "properties": {"answer": {"enum": ["yes", "no"]}},
    "required": ["answer"],
    "additionalProperties": False,
}
QUESTION = {
    "messages": [{"role": "user", "content": "Is water wet?"}],
    "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA}},
    "temperature": 0,
    "max_tokens": 100,
}


def first_reply(url: str) -> str:
    request = Request(f"{url}/chat/completions", json.dumps(QUESTION).encode(), {"Content-Type": "application/json"})
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
                return str(json.load(response)["choices"][0]["message"]["content"])
        except OSError as error:
            if time.monotonic() > deadline:
                sys.exit(f"The local model did not answer within {PATIENCE} s: {error}")
            time.sleep(0.25)


if __name__ == "__main__":
    reply = first_reply(sys.argv[1])
    if json.loads(reply) not in ({"answer": "yes"}, {"answer": "no"}):
        sys.exit(f"The local model ignored the schema: {reply!r}")
