"""A stand-in for Anthropic's Messages API on loopback. No model is called.

It replies from a script, and refuses the requests that the service is reported to refuse.
"""

import itertools
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_ids = itertools.count(1)


def text(words):
    return {"type": "text", "text": words}


def call(name, /, **arguments):
    return {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": arguments}


def turn(*blocks, stop_reason=None, **fields):
    """A reply. Its stop reason defaults to the one that its blocks imply."""
    calls = any(block["type"] == "tool_use" for block in blocks)
    return {
        "id": f"msg_{next(_ids)}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": list(blocks),
        "stop_reason": stop_reason or ("tool_use" if calls else "end_turn"),
        "stop_sequence": None,
        "usage": {"input_tokens": 10, "output_tokens": 3},
        **fields,
    }


class ScriptedAnthropic:
    """A context manager. A script holds turns, and HTTP statuses to fail with."""

    def __init__(self, *script):
        self.script = list(script)
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def client(self):
        import anthropic

        return anthropic.Anthropic(base_url=self.url, api_key="dummy", max_retries=0)

    def results(self):
        """The tool results in the latest request."""
        messages = self.requests[-1]["messages"]
        return [block for message in messages for block in _blocks(message, "tool_result")]


def objections(request, may_list_no_tools=False):
    """Why the service would refuse this request."""
    if "tools" in request and not request["tools"] and not may_list_no_tools:
        yield "tools must not be empty"
    for tool in request.get("tools") or ():
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", tool["name"]):
            yield f"bad tool name {tool['name']}"
    messages = [message for message in request["messages"] if message["role"] != "system"]
    waiting = []
    for message in messages:
        results = _blocks(message, "tool_result")
        if sorted(result["tool_use_id"] for result in results) != sorted(waiting):
            yield "every tool_use needs its tool_result in the very next message"
        if results and message["content"][: len(results)] != results:
            yield "tool results must come first"
        if any(result.get("is_error") and not result.get("content") for result in results):
            yield "an error result must not be empty"
        if not message["content"] and (message is not messages[-1] or message["role"] == "user"):
            yield "only a final assistant message may be empty"
        waiting = [block["id"] for block in _blocks(message, "tool_use")]
    if waiting:
        yield "the last message has an unanswered tool_use"


def _blocks(message, kind):
    content = message["content"]
    return [] if isinstance(content, str) else [b for b in content if b["type"] == kind]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        owner = self.server.owner
        if self.path.partition("?")[0] != "/v1/messages":
            return self._fail(404, "no such route")
        owner.requests.append(request)
        # Anthropic's own CLI sends an empty list when its tools are off, so that must be accepted.
        objected = objections(request, self.headers["user-agent"].startswith("claude-cli"))
        if objection := next(objected, None if owner.script else "the script is over"):
            return self._fail(400, objection)
        reply = owner.script.pop(0)
        if isinstance(reply, int):
            return self._fail(reply, "scripted failure")
        if request.get("stream"):
            events = (f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(reply))
            return self._send(200, "text/event-stream", "".join(events))
        return self._send(200, "application/json", json.dumps(reply))

    def _fail(self, status, message):
        error = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
        self._send(status, "application/json", json.dumps(error))

    def _send(self, status, content_type, body):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _events(reply):
    yield {"type": "message_start", "message": reply | {"content": [], "stop_reason": None}}
    for index, block in enumerate(reply["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            arguments = json.dumps(block["input"])
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": arguments}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": stop, "usage": reply["usage"]}
    yield {"type": "message_stop"}
