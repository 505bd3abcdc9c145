"""An agent loop on Anthropic's Messages API, for anyone's tools."""

import json
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any, NotRequired, Self, TypedDict

from pydantic import BaseModel

from stilltrue.errors import InvalidInputError
from stilltrue.toolkit.results import FAILURES, ToolResult, failure

Dispatch = Callable[[str, dict[str, Any]], str]
Block = dict[str, Any]

_PAUSED = ("pause_turn", "compaction")  # the service goes on when it is sent its own turn back
_DISCARDED = ("refusal", "schema_enforcement_failed")  # the turn is cut off, and must not be sent


class ToolFailure(str):
    """What a `dispatch` returns for a failed call: text, which the loop marks as an error."""

    @classmethod
    def of(cls, result: ToolResult) -> Self | str:
        return cls(result.output) if result.is_error else result.output


class LoopResult(TypedDict):
    final_text: str
    """The text of this run's last turn that called no tool."""
    messages: list[Any]
    stop_reason: str
    """The API's, or "max_steps"."""
    stop_details: dict[str, Any] | None
    """What the API said about a refusal."""
    tool_calls: list[tuple[str, dict[str, Any], str]]
    """The name, input and result of each call that was run."""
    usage: dict[str, int]
    """The API's token counts, summed over the run."""
    container: NotRequired[str]
    """The id of the container that ran the model's code. Pass it as `container=` to go on."""


def run_messages_agent_loop(
    client: Any,
    *,
    model: str,
    messages: list[Any],
    tool_specs: Iterable[Mapping[str, Any]],
    dispatch: Dispatch,
    system: str | list[Block] = "",
    max_steps: int = 40,
    max_tokens: int = 4096,
    **request: Any,
) -> LoopResult:
    """Call the model and run its tools until it stops, or `max_steps` requests were made.

    Turns are appended to `messages` in place, as plain JSON. However the run ends, every tool
    call there has its answer, so the same list can be sent again.

    Args:
        client: An `anthropic.Anthropic`, or anything else with its `messages.create`.
        dispatch: Runs a tool. If it raises, the model is told and the run goes on.
        request: Passed on to `messages.create`.
    """
    if max_steps < 0:
        raise InvalidInputError(f"max_steps cannot be negative, and is {max_steps}.")
    specs = list(tool_specs or ())
    optional = {"tools": specs, "system": system}  # the service may refuse an empty one
    request |= {key: value for key, value in optional.items() if value}
    run = _Run(messages, dispatch, [spec.get("name") for spec in specs])

    if messages and (last := _plain(messages[-1]))["role"] == "assistant":
        run.answer(_calls(last["content"]), run_them=False)
    for _ in range(max_steps):
        response = client.messages.create(
            model=model, max_tokens=max_tokens, messages=list(messages), **request
        )
        if not run.take_turn(_plain(response)):
            break
        if id := run.result.get("container"):  # or calls made by the model's code are rejected
            given = request.get("container")
            request["container"] = {**given, "id": id} if isinstance(given, Mapping) else id
    return run.result


class _Run:
    def __init__(self, messages: list[Any], dispatch: Dispatch, tool_names: list[Any]) -> None:
        self._messages = messages
        self._dispatch = dispatch
        self._tool_names = tool_names
        self.result = LoopResult(
            final_text="",
            messages=messages,
            stop_reason="max_steps",
            stop_details=None,
            tool_calls=[],
            usage={"input_tokens": 0, "output_tokens": 0},
        )

    def take_turn(self, response: dict[str, Any]) -> bool:
        """Record a response and answer its calls. Returns whether the model has more to do."""
        reason, content = response["stop_reason"], response["content"] or []
        calls = _calls(content)
        self._count(response.get("usage") or {})
        if container := response.get("container"):
            self.result["container"] = container["id"]
        if reason not in _DISCARDED:
            if not calls:
                texts = (block["text"] for block in content if block["type"] == "text")
                self.result["final_text"] = "".join(texts)
            if content:  # the service refuses an empty turn once another follows it
                self._messages.append({"role": "assistant", "content": content})
            # With any other stop reason, a call's arguments may have been cut short.
            self.answer(calls, run_them=reason == "tool_use")
        if reason in _PAUSED or (reason == "tool_use" and calls):
            return True
        self.result["stop_reason"] = reason
        self.result["stop_details"] = response.get("stop_details")
        return False

    def answer(self, calls: list[Block], *, run_them: bool) -> None:
        """Every call has an answer from the start, which an interrupt leaves standing."""
        unfinished = ToolFailure("This call was not run, or was interrupted.")
        answers = [_tool_result(call, unfinished) for call in calls]
        if answers:
            self._messages.append({"role": "user", "content": answers})
        for index, call in enumerate(calls if run_them else ()):
            output = self._run(call["name"], deepcopy(call["input"]))
            answers[index] = _tool_result(call, output)
            self.result["tool_calls"].append((call["name"], deepcopy(call["input"]), output))

    def _run(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            output: Any = self._dispatch(name, arguments)
            if isinstance(output, ToolResult):
                return ToolFailure.of(output)
            return output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
        except FAILURES as error:
            if isinstance(error, KeyError) and name not in self._tool_names:
                known = ", ".join(filter(None, self._tool_names)) or "none"
                return ToolFailure(f"Unknown tool {name!r}. The tools are: {known}.")
            return ToolFailure.of(failure(error))

    def _count(self, usage: Mapping[str, Any]) -> None:
        total = self.result["usage"]
        for kind, tokens in usage.items():
            if isinstance(tokens, int):
                total[kind] = total.get(kind, 0) + tokens


def _calls(content: str | list[Block]) -> list[Block]:
    return [] if isinstance(content, str) else [b for b in content if b["type"] == "tool_use"]


def _tool_result(call: Block, output: str) -> Block:
    block = {"type": "tool_result", "tool_use_id": call["id"], "content": str(output)}
    if call.get("toolset_name"):
        block["toolset_name"] = call["toolset_name"]
    if isinstance(output, ToolFailure):
        return block | {"content": output.strip() or "The tool failed.", "is_error": True}
    return block


def _plain(value: Any) -> Any:
    """The SDK's objects, or a stand-in's, as JSON with just the fields that were sent."""
    if isinstance(value, BaseModel):
        local_only = getattr(value, "__api_exclude__", None)
        return value.model_dump(
            mode="json", by_alias=True, exclude_unset=True, exclude=local_only, warnings=False
        )
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        return [_plain(item) for item in value]
    if isinstance(value, str | int | float | None):
        return value
    names = (*vars(type(value)), *getattr(value, "__dict__", ()))
    fields = {name: getattr(value, name) for name in names if not name.startswith("_")}
    return {name: _plain(item) for name, item in fields.items() if not callable(item)}
