"""A scripted model on loopback that speaks the four wire formats of the agents."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

MAIN_TASK, SUBTASK = "MAINTASK", "SUBTASK"
SUMMARY = f"<state_snapshot>{MAIN_TASK} is under way.</state_snapshot>"


class Reply(NamedTuple):
    """A tool call, or else the end of a turn."""

    tool: str = ""
    arguments: object = {}  # a function of the request, if it depends on an earlier result
    tokens: int = 100  # the size of the conversation, as reported
    text: str = "Done."
    namespace: str = ""


class MockModel(ThreadingHTTPServer):
    def __init__(self, asks_for_summary):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.scripts = {MAIN_TASK: [], SUBTASK: []}
        self.requests = {MAIN_TASK: [], SUBTASK: []}  # the bodies, a reply each
        self.side_requests = []  # for summaries and titles
        self.asked = threading.Condition()
        self._asks_for_summary = asks_for_summary
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, body):
        request = json.loads(body)
        if not request.get("tools") or self._asks_for_summary(request):
            self.side_requests.append(body)
            return Reply(text=SUMMARY)
        task = MAIN_TASK if MAIN_TASK in body else SUBTASK
        with self.asked:
            self.requests[task].append(body)
            self.asked.notify_all()
        reply = self.scripts[task].pop(0) if self.scripts[task] else Reply()
        if callable(reply.arguments):
            return reply._replace(arguments=reply.arguments(request))
        return reply


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        endpoint = self.path.partition("?")[0].replace(":", "/").rpartition("/")[2]
        if endpoint not in _FORMATS:
            self.send_error(404)
            return
        reply = self.server.answer(body)
        number = sum(map(len, (*self.server.requests.values(), self.server.side_requests)))
        streams = json.loads(body).get("stream") or endpoint.startswith("stream")
        events = _FORMATS[endpoint](reply, f"call_{number}")
        if streams:
            text = "".join(
                (f"event: {each['type']}\n" if "type" in each else "")
                + f"data: {json.dumps(each)}\n\n"
                for each in events
            )
            text += "data: [DONE]\n\n" * (endpoint == "completions")
        else:
            text = json.dumps(events[0]).replace('"delta":', '"message":')
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


def _messages(reply, call):
    usage = {"input_tokens": reply.tokens, "output_tokens": 1}
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": "mock"}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}
    if reply.tool:
        block = {"type": "tool_use", "id": call, "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    stop = {"stop_reason": "tool_use" if reply.tool else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(reply, call):
    content = [{"type": "output_text", "text": reply.text}]
    item = {"type": "message", "role": "assistant", "content": content}
    if reply.tool:
        item = {"call_id": call, "name": reply.tool}
        item |= {"namespace": reply.namespace} if reply.namespace else {}
        if isinstance(reply.arguments, str):
            item |= {"type": "custom_tool_call", "input": reply.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(reply.arguments)}
    usage = {"input_tokens": reply.tokens, "output_tokens": 1, "total_tokens": reply.tokens + 1}
    return [
        {"type": "response.created", "response": {"id": call}},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {"id": call, "usage": usage, "output": [item]}},
    ]


def _completions(reply, call):
    message = {"role": "assistant", "content": None if reply.tool else reply.text}
    if reply.tool:
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        message["tool_calls"] = [{"index": 0, "id": call, "type": "function", "function": function}]
    finish = "tool_calls" if reply.tool else "stop"
    choice = {"index": 0, "delta": message, "finish_reason": finish}
    usage = {"prompt_tokens": reply.tokens, "completion_tokens": 1, "total_tokens": reply.tokens}
    return [{"id": call, "created": 1, "model": "mock", "choices": [choice], "usage": usage}]


def _generated(reply, call):
    function = {"name": reply.tool, "args": reply.arguments}
    part = {"functionCall": function} if reply.tool else {"text": reply.text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": reply.tokens, "totalTokenCount": reply.tokens}
    return [{"candidates": [candidate], "usageMetadata": usage}]


_FORMATS = {
    "messages": _messages,
    "responses": _responses,
    "completions": _completions,
    "generateContent": _generated,
    "streamGenerateContent": _generated,
}
