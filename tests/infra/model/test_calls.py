"""Calls as `stet doctor` shows them: replies, faults, retries and keys, in each wire format."""

import json
import signal
import socket
import ssl
import subprocess
from email.utils import formatdate
from time import time

import pytest
from support.scripted_model import APIS, KEY, Fault, Reply, ScriptedModel, call

every_api = pytest.mark.parametrize("api", APIS)
AT_ONCE = {"retry-after-ms": "1"}


def ask(stet, model, /, api="openai-chat", code=0, **settings):
    stet.configure(model.config(api, **settings))
    return stet.run("doctor", "--json", code=code).json["providers"][0]


@every_api
@pytest.mark.parametrize("stream", [True, False])
def test_reads_text_calls_and_usage_without_the_thinking(stet, model, api, stream):
    text = "é 字 😀 line one\nline two " * 4
    model.reply(Reply(text, [("a", {"x": "1" * 40}), ("b", {})], thinking="hmm", tokens=(70, 9), cached=30))
    assert ask(stet, model, api, stream=stream)["reply"] == {
        "text": text,
        "toolCalls": [{"name": "a", "arguments": {"x": "1" * 40}}, {"name": "b", "arguments": {}}],
        "stop": "tool",
        "inputTokens": 70,
        "outputTokens": 9,
        "cost": None,
    }


@every_api
@pytest.mark.parametrize("stop", ["truncated", "something_new"])
def test_an_unfinished_reply_is_no_answer(stet, model, api, stop):
    model.reply(Reply("half", stop=stop))
    assert ask(stet, model, api, code=4, maxRetries=2)["error"]["kind"] == "reply"
    assert len(model.requests) == 1


@every_api
@pytest.mark.parametrize("cut", ["drop", "end", "stall"])
def test_a_stream_without_its_end_fails(stet, model, api, cut):
    model.reply(Reply("most of it", cut=cut))
    provider = ask(stet, model, api, code=4, stallTimeout="150ms" if cut == "stall" else "1m")
    assert (provider["reply"], provider["error"]["kind"]) == (None, "network")


def test_a_dropped_stream_is_asked_again_and_its_text_forgotten(stet, model):
    model.reply(Reply("lost", cut="drop"), "kept")
    assert ask(stet, model, maxRetries=1)["reply"]["text"] == "kept"


@every_api
def test_retries_429_and_529(stet, model, api):
    model.reply(Fault(429, headers=AT_ONCE), Fault(529, headers=AT_ONCE), "at last")
    assert ask(stet, model, api, maxRetries=2)["reply"]["text"] == "at last"


def test_gives_up_after_max_retries(stet, model):
    model.reply(Fault(503, headers=AT_ONCE))
    assert ask(stet, model, code=4, maxRetries=3)["error"]["kind"] == "server"
    assert len(model.requests) == 4


def test_waits_as_long_as_retry_after_says(stet, model):
    model.reply(Fault(429, headers={"Retry-After": "0.7"}), "ok")
    ask(stet, model, maxRetries=1)
    assert model.requests[1].time - model.requests[0].time >= 0.7


@pytest.mark.parametrize(
    "fault",
    [
        Fault(429, headers={"Retry-After": "90"}),
        Fault(429, headers={"Retry-After": formatdate(time() + 86400, usegmt=True)}),
        Fault(429, body={"error": {"message": "slow down", "details": [{"retryDelay": "90.5s"}]}}),
    ],
)
def test_does_not_start_a_wait_that_passes_the_deadline(stet, model, fault):
    model.reply(fault)
    error = ask(stet, model, code=4, maxRetries=4, timeout="30s")["error"]
    assert (error["kind"], len(model.requests)) == ("rate", 1)
    assert "Try again in" in error["hint"]


def test_a_reply_that_trickles_meets_the_deadline(stet, model):
    model.reply(Reply("x" * 1000, pause=0.1))
    assert "providers.scripted.timeout" in ask(stet, model, code=4, timeout="300ms")["error"]["hint"]


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (Fault(401), "auth"),
        (Fault(403, headers={"x-should-retry": "true"}), "auth"),
        (Fault(429, code="insufficient_quota"), "quota"),
        (Fault(429, body={"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}), "quota"),
        (Fault(429, body={"error": {"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}]}}), "quota"),
        (Fault(402), "quota"),
        (Fault(413, body="<html>too large</html>"), "context"),
        (Fault(400, "This model's maximum context length is 8192 tokens"), "context"),
        (Fault(404, body={"error": "model 'main' not found"}), "model"),
        (Fault(422, body={"detail": "nonsense"}), "request"),
        (Fault(500, headers={"x-should-retry": "false"}), "server"),
        (Fault(200, body="<html>Sign in</html>"), "reply"),
        (Fault(200, body={"choices": 7}), "reply"),
    ],
)
def test_does_not_retry_what_cannot_pass(stet, model, fault, kind):
    model.reply(fault)
    error = ask(stet, model, code=4, maxRetries=4)["error"]
    assert (error["kind"], len(model.requests)) == (kind, 1)
    assert error["hint"]


def test_an_overload_inside_a_stream_is_retried(stet, model):
    event = 'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n'
    model.reply(Fault(200, body=event, headers={"Content-Type": "text/event-stream"}), "ok")
    assert ask(stet, model, "anthropic", maxRetries=1)["reply"]["text"] == "ok"


@pytest.mark.parametrize("fields", [{"name": "a"}, {"id": "1", "name": "a"}, {"name": "a", "input": {}}])
def test_a_tool_call_may_lack_its_id_or_its_arguments(stet, model, fields):
    model.reply(Fault(200, body={"content": [{"type": "tool_use"} | fields], "stop_reason": "tool_use"}))
    assert ask(stet, model, "anthropic")["reply"]["toolCalls"] == [{"name": "a", "arguments": {}}]


def test_an_oversized_reply_is_refused(stet, model):
    model.reply(Fault(200, body='{"x": "' + "y" * (17 << 20)))
    assert "16 MiB" in ask(stet, model, code=4)["error"]["message"]


@every_api
def test_no_key_follows_a_redirect_to_another_host(stet, model, api):
    with ScriptedModel() as other:
        model.reply(Fault(307, headers={"Location": other.url + "/v1/chat/completions"}))
        assert "redirects to another host" in ask(stet, model, api, code=4, maxRetries=2)["error"]["message"]
    assert (len(model.requests), other.requests) == (1, [])


def test_follows_a_redirect_on_the_same_host(stet, model):
    model.reply(Fault(308, headers={"Location": "/v2/chat/completions"}), "moved")
    assert ask(stet, model)["reply"]["text"] == "moved"


@every_api
def test_a_key_that_the_server_repeats_is_never_shown_or_stored(stet, model, api):
    model.reply(Fault(500, f"{KEY}?", headers=AT_ONCE), Fault(401, f"Bad key {KEY}, or {KEY[:5]}****{KEY[-4:]}"))
    stet.configure(model.config(api, maxRetries=1))
    done = stet.run("doctor", "--verbose", code=4)
    stored = b"".join(path.read_bytes() for path in stet.state.rglob("*") if path.is_file())
    assert "Bad key [key], or [key]" in done.out
    assert KEY not in done.out + done.err and KEY.encode() not in stored
    assert KEY not in model.requests[0].path and KEY in " ".join(model.requests[0].headers.values())


def test_verbose_logs_one_json_object_a_line(stet, model):
    model.reply(Reply("ok", tokens=(5, 2)))
    stet.configure(model.config())
    events = [json.loads(line) for line in stet.run("doctor", "--verbose").err.splitlines() if line.startswith("{")]
    done = next(event for event in events if event["event"] == "model.call")
    assert (done["purpose"], done["inputTokens"], done["outcome"]) == ("doctor", 5, "done")


def test_ctrl_c_ends_a_call(stet, model):
    model.reply(Reply("never", delay=600))
    stet.configure(model.config())
    with stet.start("doctor") as process:
        model.wait_for(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
    model.wait_for(lambda: model.requests[0].abandoned)


def test_an_unreachable_server_is_named_with_the_fix(stet, model):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        error = ask(stet, model, code=4, baseUrl=url)["error"]
    assert error["kind"] == "network" and url in error["message"] and "Start the server" in error["hint"]


def test_https_needs_a_trusted_certificate(stet, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ScriptedModel(tls=tls) as model:
        model.reply("ok")
        assert "not trusted" in ask(stet, model, code=4)["error"]["message"]
        assert model.requests == []
        stet.env["SSL_CERT_FILE"] = str(certificate)
        assert ask(stet, model)["ok"]


@pytest.mark.parametrize("variable", ["http_proxy", "HTTP_PROXY"])
def test_goes_through_a_proxy_except_to_loopback(stet, model, variable):
    with ScriptedModel() as proxy:
        proxy.reply("by proxy")
        model.reply("direct")
        stet.env[variable] = proxy.url
        assert ask(stet, model)["reply"]["text"] == "direct"
        # This name for the scripted server is not one that Stet takes for loopback.
        provider = ask(stet, model, baseUrl=model.url.replace("127.0.0.1", "model.localhost"))
    assert (provider["reply"]["text"], provider["hosted"]) == ("by proxy", True)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("<think>\nhmm\n</think>\n\nanswer", "answer"),
        ("hmm\n</think>\n\nanswer", "answer"),
        ("Close it with </think> there.", "Close it with </think> there."),
        ("```\n</think>\n```", "```\n</think>\n```"),
    ],
)
def test_thinking_left_in_the_text_is_not_the_answer(stet, model, said, meant):
    model.reply(said)
    assert ask(stet, model, "ollama")["reply"]["text"] == meant


def test_keeps_calls_apart_that_a_server_gives_the_same_index(stet, model):
    calls = [{"index": 0, "id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"]
    chunks = [{"choices": [{"delta": {"tool_calls": [each]}, "finish_reason": "stop"}]} for each in calls]
    model.reply(Fault(200, body="".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]"))
    assert [each["name"] for each in ask(stet, model)["reply"]["toolCalls"]] == ["a", "b"]


@every_api
def test_asks_again_without_a_rejected_parameter(stet, model, api):
    model.reply("ok")
    model.on(lambda request: "temperature" in json.dumps(request.body), Fault(400, "`temperature` is not supported"))
    assert ask(stet, model, api, temperature=0.2)["ok"]
    assert len(model.requests) == 2


def test_finds_the_name_of_the_output_limit_and_does_without_streaming(stet, model):
    model.reply("ok")
    for name in ("stream", "stream_options", "max_tokens"):
        model.on(lambda request, name=name: name in request.body, Fault(400, f"Unsupported parameter: '{name}'"))
    ask(stet, model, maxTokens=99)
    assert set(model.requests[-1].body) == {"model", "messages", "max_completion_tokens"}


def test_a_server_without_responses_is_asked_by_chat(stet, model):
    model.reply(call("a"))
    model.on(lambda request: request.api == "openai-responses", Fault(404, body="404 page not found"))
    assert ask(stet, model, "openai-responses")["ok"]
    assert [request.api for request in model.requests] == ["openai-responses", "openai-chat"]


@pytest.mark.parametrize("api", ["ollama", "openai-chat"])
def test_with_no_model_set_takes_the_first_chat_model_listed(stet, model, api):
    model.listed = ["nomic-embed-text", "chatty"]
    model.on("chatty", "ok")
    assert ask(stet, model, api, model=None)["model"] == "chatty"
