"""What particular providers send and expect, as their SDKs and their users' reports describe it."""

import json
import re
from urllib.parse import urlsplit

import pytest
import yaml
from support.model_wire import data_events, named_events
from support.reviews import change_cart, commit, finding, opinion, review
from support.scripted_model import APIS, KEY, Fault, Reply, call
from support.stet import PROJECT

AT_ONCE = {"retry-after-ms": "1"}
GROQ_TOO_LARGE = Fault(
    413,
    "Request too large for model `main` in organization `org_1` service tier `on_demand` on tokens per minute (TPM): "
    "Limit 8000, Requested 14137, please reduce your message size and try again.",
    "rate_limit_exceeded",
)
OPENAI_TOO_LARGE = Fault(
    429,
    "Request too large for main in organization org-1 on tokens per min (TPM): Limit 30000, Requested 42389. The input "
    "or output tokens must be reduced in order to run successfully.",
    "rate_limit_exceeded",
)
BEDROCK_TOO_LONG = Fault(400, body={"message": "Input is too long for requested model."})
NO_WORKSPACE = Fault(
    400,
    "anthropic-workspace-id is required when authenticating with an identity-linked API key",
    "invalid_request_error",
)


def doctor(stet, model, /, api="openai-chat", code=0, **settings):
    stet.configure(model.config(api, **settings))
    return stet.run("doctor", "--json", code=code).json["providers"][0]


def stream(events):
    return Fault(200, body="".join(events), headers={"Content-Type": "text/event-stream"})


def in_phases(streamed, *messages):
    """A reply of the Responses API, from (phase, text)."""
    items = [
        {"type": "message", "phase": p, "content": [{"type": "output_text", "text": text}]} for p, text in messages
    ]
    whole, events = {"status": "completed", "output": items}, []
    for index, (item, (_, text)) in enumerate(zip(items, messages, strict=True)):
        events.append({"type": "response.output_item.added", "output_index": index, "item": item | {"content": []}})
        events.append({"type": "response.output_text.delta", "output_index": index, "delta": text})
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    events.append({"type": "response.completed", "response": whole})
    return stream(named_events(events)) if streamed else Fault(200, body=whole)


@pytest.mark.parametrize("streamed", [True, False])
@pytest.mark.parametrize(("aside", "final"), [("commentary", "final_answer"), ("a_later_phase", None)])
def test_commentary_does_not_pass_for_a_review(stet, model, streamed, aside, final):
    change_cart(stet)
    stet.configure(model.config("openai-responses"))
    empty, critical = opinion(summary="Looking. " * 50), opinion(finding(severity="critical"))
    model.reply(in_phases(streamed, (aside, json.dumps(empty)), (final, json.dumps(critical))))
    assert len(review(stet, "--fail-on", "critical", code=1)["findings"]) == 1
    model.reply(in_phases(streamed, (aside, json.dumps(empty))))
    assert stet.run("review", "--instructions", "Again.", code=None).code != 0


def test_commentary_is_not_streamed_as_the_answer(stet, model):
    stet.configure(model.config("openai-responses"))
    stet.write("a.md", "Words.\n")
    model.on("small", {"type": "QUESTION", "confidence": 1})
    model.on("main", in_phases(True, ("commentary", "Let me look."), ("final_answer", "One word.")))
    assert stet.run("edit", "a.md", "-m", "How long is this?").out.strip() == "One word."


@pytest.mark.parametrize(("written", "stop"), [(90, "done"), (99, "truncated"), (100, "truncated")])
def test_a_completed_response_that_fills_the_window_was_cut_off(stet, model, written, stop):
    model.reply(Reply("Half of", tokens=(900, written)))
    assert doctor(stet, model, "openai-responses", code=None, contextWindow=1000)["reply"]["stop"] == stop


def test_a_key_without_a_workspace_is_told_its_header(stet, model):
    model.reply("ok")
    model.on(lambda request: "anthropic-workspace-id" not in request.headers, NO_WORKSPACE)
    error = doctor(stet, model, "anthropic", code=4)["error"]
    assert error["kind"] == "auth" and "providers.scripted.headers to {anthropic-workspace-id: ID}" in error["hint"]
    assert doctor(stet, model, "anthropic", headers={"Anthropic-Workspace-Id": "wrkspc_1"})["ok"]


def test_the_makers_headers_go_only_where_its_key_would(stet, model):
    model.reply("ok")
    stet.env |= {"ANTHROPIC_CUSTOM_HEADERS": "A-One: 1\r\nA-Two: x: y\n\nA-Three: 3"}
    providers = {"anthropic": model.provider("anthropic", headers={"a-three": "own"}, model="maker")}
    stet.configure({"providers": providers | {"other": model.provider("anthropic")}})
    stet.run("doctor")
    sent = model.requests_to("maker")[0].headers
    assert [sent["a-one"], sent["a-two"], sent["a-three"]] == ["1", "x: y", "own"]
    assert "a-one" not in model.requests_to("main")[0].headers


@pytest.mark.parametrize("api", APIS)
def test_headers_replace_stets_own_and_are_masked_like_a_key(stet, model, api):
    secret = "gateway-0123456789-secret"
    model.reply(Fault(500, f"Who is {secret}?", headers=AT_ONCE), Fault(401, f"Bad token {secret}"))
    stet.configure(model.config(api, maxRetries=1, headers={"Authorization": "Token ${GATE}", "X-None": "${NO:-}"}))
    done = stet.run("doctor", "--verbose", code=4, env={"GATE": secret})
    assert "Bad token [key]" in done.out and secret not in done.out + done.err
    assert model.requests[0].headers["authorization"] == f"Token {secret}" and "x-none" not in model.requests[0].headers
    assert all(secret.encode() not in path.read_bytes() for path in stet.state.rglob("*") if path.is_file())


def test_a_workspace_cannot_set_headers(stet, model):
    model.reply("ok")
    stet.write("stet.yaml", "providers:\n  scripted:\n    headers: {x-route: elsewhere}\n")
    stet.configure(model.config())
    done = stet.run("doctor")
    assert "ignored providers.scripted.headers" in done.out + done.err and "x-route" not in model.requests[0].headers


@pytest.mark.parametrize("headers", [{"a b": "hush"}, "hush", ["a: hush"], {"a": {"b": "hush"}}, {"a": "hush\nb: c"}])
def test_a_bad_header_is_named_but_not_shown(stet, model, headers):
    stet.configure(model.config(headers=headers))
    done = stet.run("doctor", code=None)
    assert done.code != 0 and "header" in done.out and "hush" not in done.out + done.err and not model.requests


@pytest.mark.parametrize("fault", [GROQ_TOO_LARGE, OPENAI_TOO_LARGE, BEDROCK_TOO_LONG])
def test_a_request_that_is_too_large_shrinks_instead_of_waiting(stet, model, fault):
    stet.configure(model.config(maxRetries=4) | {"annotation": {"enabled": False}})
    stet.write("a.md", "".join(f"## Part {n}\n\n{f'Words of part {n}. ' * 40}\n\n" for n in range(40)))
    model.reply(call("rename_section", section_header="## Part 3", new_header="## Third"))
    model.on(lambda request: request.size > 12_000, fault)
    stet.run("edit", "a.md", "-m", "Call part 3 Third, everywhere", "--yes")
    sizes = [request.size for request in model.requests]
    assert "## Third" in stet.read("a.md") and max(sizes[1:]) < sizes[0]


def test_a_review_is_split_until_it_fits_the_minutes_allowance(stet, model):
    commit(stet)
    for name in "abcd":
        stet.write(f"{name}.py", "".join(f"{name}_{n} = compute_{name}({n})\n" for n in range(150)))
    stet.configure(model.config(maxRetries=4))
    model.reply(opinion())
    model.on(lambda request: request.size > 14_000, GROQ_TOO_LARGE)
    assert review(stet)["complete"]
    bodies = [json.dumps(request.body) for request in model.requests]
    assert model.requests[0].size > 14_000 and len(set(bodies)) == len(bodies)


def test_a_limit_that_stet_chose_gives_way_to_the_minutes_allowance(stet, model):
    model.reply("ok")
    model.on(lambda request: request.body["max_tokens"] > 8000, GROQ_TOO_LARGE)
    stet.configure(model.config() | {"models": {"main": {"input": 1, "output": 1}}})
    stet.run("doctor", "--max-cost", "1")
    assert [request.body["max_tokens"] for request in model.requests] == [128_000, 32_000, 8000]


def gemini_part(text, reason, **more):
    candidate = {"content": {"parts": [{"text": text}]}, "finishReason": reason} | more
    return {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5}}


@pytest.mark.parametrize("streamed", [True, False])
def test_gemini_is_asked_to_continue(stet, model, streamed):
    parts = [gemini_part(text, "CONTINUATION", continuationToken=text) for text in ("b25l", "dHdv")]
    parts = [*parts, gemini_part(".", "STOP")]
    first, *others = [stream(data_events([part])) if streamed else Fault(200, body=part) for part in parts]
    model.reply(first, Fault(503, headers=AT_ONCE), *others)
    reply = doctor(stet, model, "gemini", maxRetries=1)["reply"]
    assert (reply["text"], reply["stop"], reply["inputTokens"], reply["outputTokens"]) == ("b25ldHdv.", "done", 30, 15)
    assert [request.body.pop("continuationToken", None) for request in model.requests] == [None, "b25l", "b25l", "dHdv"]
    assert all(request.body == model.requests[0].body for request in model.requests)


@pytest.mark.parametrize("token", [{}, {"continuationToken": "c2FtZQ=="}])
def test_a_continuation_with_no_token_or_no_end_is_cut_off(stet, model, token):
    model.reply(Fault(200, body=gemini_part("more", "CONTINUATION", **token)))
    assert doctor(stet, model, "gemini", code=4)["reply"]["stop"] == "truncated"


def test_openrouter_gets_its_reasoning_details_back_in_blocks(stet, model):
    thought, sealed = {"type": "reasoning.text", "index": 0}, {"type": "reasoning.encrypted", "index": 0}
    pieces = [thought | {"text": "Let"}, thought | {"text": " me", "signature": ""}, thought | {"signature": "sig"}]
    pieces += [sealed | {"data": "one"}, sealed | {"data": "two"}]
    tool = {"index": 0, "id": "1", "function": {"name": "unknown", "arguments": "{}"}}
    chunks = [{"choices": [{"delta": {"reasoning_details": [piece]}}]} for piece in pieces]
    chunks.append({"choices": [{"delta": {"tool_calls": [tool]}, "finish_reason": "tool_calls"}]})
    model.reply(stream(data_events([*chunks, "[DONE]"])), "Done.")
    stet.configure(model.config())
    stet.write("a.md", "The cache is fine.\n")
    stet.run("gadfly", "a.md")
    whole = thought | {"text": "Let me", "signature": "sig"}
    assert model.requests[1].body["messages"][-2]["reasoning_details"] == [whole, *pieces[-2:]]


@pytest.mark.parametrize("api", ["openai-responses", "openai-chat"])
def test_only_a_conversation_pays_openai_for_caching(stet, model, api):
    stet.write("a.md", "The cache is fine.\n")
    model.reply(call("unknown"), "Done.")
    stet.configure(model.config(api, model="gpt-6.2-sol"))
    stet.run("gadfly", "a.md")
    doctor(stet, model, api, model="gpt-5.5")
    assert [request.body.get("prompt_cache_options") for request in model.requests] == [
        {"mode": "explicit"},
        None,
        None,
    ]


def test_a_reply_that_missed_its_schema_is_discarded_and_asked_again(stet, model):
    model.reply(Reply("bad", [("a", {})], stop="schema_enforcement_failed"), "good")
    reply = doctor(stet, model, "anthropic", maxRetries=1)["reply"]
    assert (reply["text"], reply["toolCalls"]) == ("good", [])


def routed(raw):
    error = {"message": "Provider returned error", "code": 400, "metadata": {"raw": raw, "provider_name": "Google"}}
    return Fault(400, body={"error": error})


REFUSAL = {"stop_reason": "refusal", "stop_details": {"category": "cyber", "explanation": f"No exploits, {KEY}."}}


@pytest.mark.parametrize(
    ("api", "fault", "cause", "way_out"),
    [
        ("openai-chat", GROQ_TOO_LARGE, "Limit 8000", "waiting does not help"),
        ("openai-responses", OPENAI_TOO_LARGE, "Limit 30000", "waiting does not help"),
        ("openai-chat", BEDROCK_TOO_LONG, "Input is too long", "contextWindow"),
        ("openai-chat", Fault(400, "The provided model identifier is invalid."), "identifier", "scripted.model"),
        ("openai-chat", Fault(400, "Model Not Exist", "invalid_request_error"), "Not Exist", "scripted.model"),
        ("openai-chat", Fault(404, "No such resource", "DeploymentNotFound"), "404", "deployment's name"),
        ("openai-chat", routed('{"error": {"message": "Not in your region"}}'), "Google: Not in your", "another model"),
        ("gemini", Fault(403, "This API method requires billing to be enabled"), "billing", "credit"),
        ("openai-chat", routed("Not today"), "Google: Not today", "another model"),
        ("openai-chat", Fault(422, body={"detail": "nonsense"}), "nonsense", "providers.scripted"),
        ("openai-responses", in_phases(True, ("commentary", "Let me look.")), "no final answer", "Try again"),
        ("gemini", Fault(200, body=gemini_part("more", "CONTINUATION")), "cut off", "maxTokens"),
        ("anthropic", Fault(200, body=REFUSAL), "(cyber) No exploits, [key]", "Reword"),
        ("anthropic", Reply(stop="schema_enforcement_failed"), "schema_enforcement_failed", "structuredOutput"),
        ("gemini", Reply(stop="RECITATION"), "refused the request: RECITATION", "Reword"),
    ],
)
def test_doctor_names_the_cause_and_the_way_out(stet, model, api, fault, cause, way_out):
    model.reply(fault)
    error = doctor(stet, model, api, code=4)["error"]
    assert cause in error["message"] and way_out in error["hint"] and "doctor" not in error["hint"]


@pytest.mark.parametrize(
    ("api", "path", "fault", "way_out"),
    [
        ("openai-chat", "/openai/deployments/d?api-version=1", Fault(404, "Resource not found"), "its api-version"),
        ("gemini", "/v1/projects/p/locations/global", Fault(401, "Invalid credentials"), "print-access-token"),
    ],
)
def test_doctor_knows_the_ways_out_of_azure_and_vertex(stet, model, api, path, fault, way_out):
    model.reply(fault)
    error = doctor(stet, model, api, code=4, baseUrl=model.url + path)["error"]
    assert fault.message in error["message"] and way_out in error["hint"]


def test_doctor_tells_a_missing_key_from_a_wrong_one(stet, model):
    model.reply(Fault(401, "Who are you?"))
    assert "No key was sent" in doctor(stet, model, code=4, apiKey="")["error"]["hint"]


def test_doctor_says_why_a_workflow_may_have_no_key(stet):
    assert "Dependabot" in stet.run("doctor", env={"GITHUB_ACTIONS": "true", "ANTHROPIC_API_KEY": ""}).out
    assert "Dependabot" not in stet.run("doctor").out


def test_mistral_is_asked_again_without_a_field_that_it_forbids(stet, model):
    detail = {"type": "extra_forbidden", "loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted"}
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "hmm"}]}, {"type": "text", "text": "ok"}]
    choice = {"delta": {"content": parts, "tool_calls": None}, "finish_reason": "stop"}
    forbidden = Fault(422, body={"object": "error", "message": {"detail": [detail]}, "type": "invalid_request_error"})
    model.reply(stream(data_events([{"choices": [choice]}, "[DONE]"])))
    model.on(lambda request: "stream_options" in request.body, forbidden)
    assert doctor(stet, model)["reply"]["text"] == "ok"


def test_groq_reports_its_usage_in_a_field_of_its_own(stet, model):
    last = {"choices": [{"finish_reason": "stop"}], "x_groq": {"usage": {"prompt_tokens": 7, "completion_tokens": 3}}}
    model.reply(stream(data_events([last, "[DONE]"])))
    assert doctor(stet, model)["reply"]["inputTokens"] == 7


VERTEX = "/v1/projects/PROJECT/locations/global/publishers/google/models/gemini-4-hydrogen"
BEARER = ("authorization", f"Bearer {KEY}")
RECIPES = {
    "anthropic": ("ANTHROPIC_API_KEY", "/v1/messages", ("anthropic-workspace-id", "wrkspc_ID")),
    "azure": (
        "AZURE_OPENAI_API_KEY",
        "/openai/deployments/DEPLOYMENT/chat/completions?api-version=2025-01-01-preview",
        ("api-key", KEY),
    ),
    "vertex": ("VERTEX_TOKEN", f"{VERTEX}:streamGenerateContent?alt=sse", BEARER),
    "bedrock": ("AWS_BEARER_TOKEN_BEDROCK", "/openai/v1/chat/completions", BEARER),
    "groq": ("GROQ_API_KEY", "/chat/completions", BEARER),
    "deepseek": ("DEEPSEEK_API_KEY", "/chat/completions", BEARER),
    "mistral": ("MISTRAL_API_KEY", "/chat/completions", BEARER),
}


@pytest.mark.parametrize("name", RECIPES)
def test_the_manuals_recipe_works(stet, model, name):
    """Only the host is changed. tests/infra/config/address_test.cpp has the real ones."""
    variable, path, (header, value) = RECIPES[name]
    page = (PROJECT / "docs/models.md").read_text()
    recipes = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(providers:.*?)```", page, re.DOTALL)]
    [recipe] = [each["providers"][name] for each in recipes if name in each["providers"]]
    url = urlsplit(recipe.get("baseUrl", ""))._replace(scheme="http", netloc=urlsplit(model.url).netloc).geturl()
    stet.configure({"providers": {name: recipe | {"baseUrl": url}}})
    model.reply("ok")
    done = stet.run("doctor", env={variable: KEY})
    [request] = model.requests
    assert variable in page and "retired" not in done.out
    assert (request.path, request.headers[header]) == (path, value)
    assert sum(KEY in sent for sent in request.headers.values()) == 1
