"""The loop, with the real `anthropic` client and a scripted server."""

import json
import sys
from collections import namedtuple
from types import SimpleNamespace

import anthropic
import pytest

from stilltrue.integrations.messages_loop import ToolFailure, run_messages_agent_loop
from tests.scripted_anthropic import ScriptedAnthropic, call, objections, text, turn

SPECS = [{"name": "echo", "description": "Echo.", "input_schema": {"type": "object"}}]


def echo(name, arguments):
    return {"echo": lambda: arguments.pop("say")}[name]()


@pytest.fixture
def api():
    with ScriptedAnthropic() as server:
        yield server


@pytest.fixture
def history():
    """A conversation that must still be plain JSON, and fit to go on with, when the test ends."""
    messages = [{"role": "user", "content": "Go."}]
    yield messages
    resumed = [*json.loads(json.dumps(messages)), {"role": "user", "content": "Go on."}]
    assert list(objections({"messages": resumed})) == []


@pytest.fixture
def run(api, history):
    def run_script(*script, **options):
        api.script += script
        defaults = {"messages": history, "tool_specs": SPECS, "dispatch": echo}
        with api.client() as client:
            return run_messages_agent_loop(client, model="scripted", **defaults | options)

    return run_script


def test_calls_are_answered_in_order_and_every_block_is_kept(run, api, history):
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}
    first = turn(thinking, text("Looking."), call("echo", say="a"), call("echo", say="b"))
    result = run(first, turn(text("All "), text("done.")))

    assert result["final_text"] == "All done."
    assert result["stop_reason"] == "end_turn"
    assert result["tool_calls"] == [("echo", {"say": "a"}, "a"), ("echo", {"say": "b"}, "b")]
    assert result["usage"] == {"input_tokens": 20, "output_tokens": 6}
    assert result["messages"] is history
    assert history[1] == {"role": "assistant", "content": first["content"]}
    assert [answer["content"] for answer in api.results()] == ["a", "b"]


def test_what_is_sent(run, api):
    run(turn(text("Hi.")), tool_specs=[])
    assert api.requests[0].keys() == {"model", "max_tokens", "messages"}
    run(turn(text("Hi.")), system="Be brief.", max_tokens=9, stop_sequences=["."])
    sent = api.requests[1]
    assert (sent["system"], sent["max_tokens"], sent["stop_sequences"]) == ("Be brief.", 9, ["."])
    assert sent["tools"] == SPECS


@pytest.mark.parametrize(
    ("name", "dispatch", "expected"),
    [
        ("ecko", echo, "Unknown tool 'ecko'. The tools are: echo."),
        ("echo", echo, "KeyError: 'say'"),
        ("echo", lambda *_: ToolFailure("No luck."), "No luck."),
        ("echo", lambda *_: ToolFailure(""), "The tool failed."),
    ],
)
def test_a_failed_call_is_reported_and_the_run_goes_on(run, api, name, dispatch, expected):
    result = run(turn(call(name)), turn(text("Sorry.")), dispatch=dispatch)
    assert result["final_text"] == "Sorry."
    assert [(r["content"], r["is_error"]) for r in api.results()] == [(expected, True)]


def test_text_that_only_looks_like_an_error_is_a_result(run, api):
    run(turn(call("echo", say="Error: none")), turn(text("Fine.")))
    assert "is_error" not in api.results()[0]


@pytest.mark.parametrize(
    "reason",
    [
        "end_turn",
        "stop_sequence",
        "max_tokens",
        "model_context_window_exceeded",
        "server_timeout",
        "not_invented_yet",
    ],
)
def test_other_stop_reasons_end_the_run_and_run_nothing(run, history, reason):
    result = run(turn(text("Part"), call("echo", say="cut sh"), stop_reason=reason))
    assert (result["stop_reason"], result["tool_calls"], result["final_text"]) == (reason, [], "")
    assert history[-1]["content"][0]["is_error"]


def test_a_truncated_answer_is_still_the_answer(run):
    assert run(turn(text("Half"), stop_reason="max_tokens"))["final_text"] == "Half"


@pytest.mark.parametrize("reason", ["pause_turn", "compaction"])
def test_a_paused_turn_is_sent_back_untouched(run, api, reason):
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
    result = run(turn(search, stop_reason=reason), turn(text("Found.")))
    assert api.requests[1]["messages"][-1] == {"role": "assistant", "content": [search]}
    assert (result["final_text"], result["tool_calls"]) == ("Found.", [])


def test_a_refusals_partial_turn_is_discarded(run, history):
    result = run(turn(text("First you"), call("echo", say="a"), stop_reason="refusal"))
    assert (result["final_text"], result["tool_calls"], len(history)) == ("", [], 1)


@pytest.mark.parametrize(
    ("given", "sent"), [(None, "box"), ({"skills": []}, {"skills": [], "id": "box"})]
)
def test_the_container_and_the_toolset_are_sent_back(run, api, given, sent):
    container = {"id": "box", "expires_at": "2030-01-01T00:00:00Z"}
    first = turn(call("echo", say="a") | {"toolset_name": "shell"}, container=container)
    result = run(first, turn(text("Done.")), container=given)
    assert (api.requests[1]["container"], result["container"]) == (sent, "box")
    assert api.results()[0]["toolset_name"] == "shell"


def test_a_tool_that_exits_does_not_end_the_run(run, api):
    result = run(turn(call("echo")), turn(text("Done.")), dispatch=lambda *_: sys.exit(2))
    assert (result["final_text"], api.results()[0]["content"]) == ("Done.", "SystemExit: 2")


def test_a_refusal_gives_its_details(run):
    details = {"type": "refusal", "explanation": "No."}
    assert run(turn(stop_reason="refusal", stop_details=details))["stop_details"] == details


def test_a_response_that_broke_its_schema_is_dropped(run, history):
    result = run(turn(text("{"), stop_reason="schema_enforcement_failed"))
    assert (result["stop_reason"], result["final_text"]) == ("schema_enforcement_failed", "")
    assert len(history) == 1


def test_tool_use_without_a_call_ends_the_run(run):
    assert run(turn(text("Oops."), stop_reason="tool_use"))["stop_reason"] == "tool_use"


def test_an_empty_turn_is_left_out(run, history):
    assert run(turn())["final_text"] == ""
    assert len(history) == 1


def test_max_steps_counts_requests(run, api):
    result = run(*(turn(text("More."), call("echo", say="a")) for _ in range(3)), max_steps=2)
    assert (result["stop_reason"], result["final_text"]) == ("max_steps", "")
    assert len(api.requests) == len(result["tool_calls"]) == 2


def test_an_interrupt_keeps_the_results_so_far(run, history):
    def dispatch(_, arguments):
        if arguments["say"] == "b":
            raise KeyboardInterrupt
        return "ran"

    with pytest.raises(KeyboardInterrupt):
        run(turn(*(call("echo", say=letter) for letter in "abc")), dispatch=dispatch)
    assert [answer.get("is_error") for answer in history[-1]["content"]] == [None, True, True]


def test_a_run_can_go_on_after_the_service_failed(run):
    with pytest.raises(anthropic.APIStatusError):
        run(turn(call("echo", say="a")), 529)
    assert run(turn(text("Back.")))["final_text"] == "Back."


def test_a_history_of_sdk_blocks_that_ends_in_an_unanswered_call(run, api):
    blocks = [anthropic.types.ToolUseBlock(**call("echo", say="a"))]
    messages = [{"role": "user", "content": "Go."}, {"role": "assistant", "content": blocks}]
    assert run(turn(text("Done.")), messages=messages)["final_text"] == "Done."
    assert api.results()[0]["is_error"]


def test_any_client_with_messages_create(history):
    replies = iter(
        [
            SimpleNamespace(
                stop_reason="tool_use", content=[SimpleNamespace(**call("echo", say=1))]
            ),
            SimpleNamespace(stop_reason="end_turn", content=[SimpleNamespace(**text("Done."))]),
        ]
    )
    client = SimpleNamespace(messages=SimpleNamespace(create=lambda **_: next(replies)))
    result = run_messages_agent_loop(
        client, model="any", messages=history, tool_specs=SPECS, dispatch=echo
    )
    assert (result["final_text"], result["tool_calls"]) == ("Done.", [("echo", {"say": 1}, "1")])


@pytest.mark.parametrize(
    "answer",
    [
        "No result here.",
        [{"type": "tool_result", "tool_use_id": "toolu_x", "content": "", "is_error": True}],
    ],
)
def test_the_scripted_server_does_refuse(api, answer):
    api.script.append(turn(text("Never sent.")))
    messages = [
        {"role": "assistant", "content": [call("echo") | {"id": "toolu_x"}]},
        {"role": "user", "content": answer},
    ]
    with pytest.raises(anthropic.BadRequestError):
        api.client().messages.create(model="scripted", max_tokens=1, messages=messages)


def test_a_stand_in_for_the_client_may_shape_its_blocks_freely():
    class Text:
        type, text = "text", "Done."

    response = namedtuple("Response", "stop_reason content")("end_turn", [Text()])
    client = SimpleNamespace(messages=SimpleNamespace(create=lambda **_: response))
    result = run_messages_agent_loop(client, model="m", messages=[], tool_specs=[], dispatch=None)
    assert result["messages"][0]["content"] == [{"type": "text", "text": "Done."}]
