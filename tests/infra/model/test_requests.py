"""Tool loops, schemas and embeddings on the wire, checked against the types in each maker's own SDK."""

import json
import subprocess

import pytest
from support.scripted_model import APIS, Fault, Reply, call
from support.stet import PROJECT

every_api = pytest.mark.parametrize("api", APIS)
DRAFT = "The cache is basically fine. Everyone agrees with this plan.\n"
REMARK = {"quote": "The cache", "ruleId": "undefined-term"}  # With no words of its own, so that no judge is called.
SUGGESTIONS = {"suggestions": [{"text": "sound", "category": "wording", "explanation": "Plainer."}]}

# Google's types describe its SDK's arguments, so the REST bodies are put together from their parts. Ollama's server
# takes `truncate` and `shift`, which its SDK's chat type does not list. `reasoning_content` goes back only to a
# compatible server that sent it.
TYPES = """
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import type { Content, GenerationConfig, Tool } from "@google/genai";
import type { ChatRequest, EmbedRequest } from "ollama";
type Chat = {
  anthropic: Anthropic.MessageCreateParams;
  "openai-responses": OpenAI.Responses.ResponseCreateParams;
  "openai-chat": Omit<OpenAI.ChatCompletionCreateParams, "messages"> & {
    messages: (OpenAI.ChatCompletionMessageParam & { reasoning_content?: string })[];
  };
  gemini: { contents: Content[]; systemInstruction?: Content; tools?: Tool[]; generationConfig?: GenerationConfig };
  ollama: ChatRequest & { truncate: false; shift: false };
};
type Embed = {
  "openai-responses": OpenAI.EmbeddingCreateParams;
  "openai-chat": OpenAI.EmbeddingCreateParams;
  gemini: { requests: { model: string; content: Content }[] };
  ollama: EmbedRequest;
};
// @ts-expect-error The check can fail.
({ model: "m", messages: [{ role: "user", content: "", stray: 1 }] }) satisfies Chat["openai-chat"];
"""


def critique(stet, text=DRAFT, code=0):
    stet.write("draft.md", text)
    return stet.run("gadfly", "draft.md", "--json", code=code)


def quotes(done):
    return [annotation["anchor"]["quote"] for annotation in done.json["annotations"]]


def suggest(stet):
    stet.write("draft.md", DRAFT)
    return stet.run("suggest", "draft.md", "--quote", "basically fine", "--json").json["suggestions"][0]["text"]


def test_requests_fit_the_makers_types(stet, model, tmp_path):
    for api in APIS:
        effort = None if api == "gemini" else "low"  # There it is an enum, which no JSON literal satisfies.
        config = model.config(api, model=f"main-{api}", maxTokens=500, effort=effort)
        stet.configure(config | ({} if api == "anthropic" else {"embeddings": {"model": f"embed-{api}"}}))
        model.reply(Reply("Look.", [("writing_annotate", REMARK), ("unknown", {})], thinking="hmm"), "Done.")
        critique(stet)
        model.reply(SUGGESTIONS)
        suggest(stet)
        stet.run("search", "cache")
    kinds = {(r.api, "embed" if r.inputs else "schema" if r.schema else len(r.texts("tool"))) for r in model.requests}
    assert len(kinds) == 5 * 3 + 3

    lines = [f'({json.dumps(r.body)}) satisfies {"Embed" if r.inputs else "Chat"}["{r.api}"];' for r in model.requests]
    (tmp_path / "requests.mts").write_text(TYPES + "\n".join(lines))
    (tmp_path / "node_modules").symlink_to(PROJECT / "node_modules")
    options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "requests.mts"]
    checked = subprocess.run(
        [PROJECT / "node_modules/.bin/tsc", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout


@every_api
def test_a_tool_loop_sends_the_turn_back_whole_and_only_appends(stet, model, api):
    stet.configure(model.config(api))
    model.reply(Reply("", [("writing_annotate", REMARK), ("unknown", {})], thinking="hmm"), "Done.")
    assert "The cache" in quotes(critique(stet))
    first, second = model.requests
    assert "writing_annotate" in first.tools and len(second.texts("tool")) == 2
    turns = next(key for key in ("messages", "input", "contents") if key in first.body)
    assert second.body[turns][: len(first.body[turns])] == first.body[turns]
    signature = {"anthropic": "signed", "openai-responses": "signed", "gemini": "c2lnbmVk"}.get(api, "hmm")
    assert f'"{signature}"' in json.dumps(second.body[turns][len(first.body[turns]) :])
    assert "temperature" not in json.dumps(first.body)


def test_anthropic_is_asked_to_cache_and_openai_not_to_store(stet, model):
    model.reply(call("unknown"), "Done.")
    stet.configure(model.config("anthropic"))
    critique(stet)
    stet.configure(model.config("openai-responses", model="other"))
    critique(stet)
    first, second, openai = (request.body for request in model.requests)
    assert "cache_control" in first["system"][0] and "cache_control" not in first and "cache_control" in second
    assert openai["store"] is False and openai["prompt_cache_key"]


@pytest.mark.parametrize(
    ("api", "fault"),
    [
        ("openai-chat", Fault(500, "tools param requires --jinja flag")),
        ("openai-chat", Fault(404, "No endpoints found that support tool use")),
        ("openai-chat", Fault(400, '"auto" tool choice requires --enable-auto-tool-choice')),
        ("openai-chat", Fault(400, "bad request")),
        ("ollama", Fault(400, body={"error": "gemma does not support tools"})),
        ("gemini", Fault(400, "Function calling is not enabled for this model")),
    ],
)
def test_a_server_that_rejects_tools_is_asked_in_plain_words_from_then_on(stet, model, api, fault):
    stet.configure(model.config(api))
    model.reply(f"```json\n{json.dumps({'name': 'writing.annotate', 'arguments': REMARK})}\n```")
    model.on(lambda request: request.tools, fault)
    assert "The cache" in quotes(critique(stet, DRAFT + "\n" + "Many more words follow here. " * 220))
    assert [bool(request.tools) for request in model.requests] == [True, False, False]
    assert model.requests[1].texts("system")[0].startswith(model.requests[0].texts("system")[0] + "\n\n")


@every_api
def test_a_server_that_rejects_a_schema_is_asked_without_it(stet, model, api):
    stet.configure(model.config(api))
    model.reply(f"Here:\n```json\n{json.dumps(SUGGESTIONS)}\n```")
    model.on(lambda request: request.schema, Fault(400, "response_format json_schema is unavailable"))
    assert suggest(stet) == "sound"


@pytest.mark.parametrize(("read", "cut"), [(2048, True), (1100, True), (None, False)])
def test_ollama_cannot_cut_a_prompt_silently(stet, model, read, cut):
    stet.configure(model.config("ollama") | {"templates": {"gadfly/critic": "word " * 9000}})
    model.reply(Reply("Fine.", tokens=read and (read, 1)))
    done = critique(stet, code=None)
    assert ("read only" in done.err + done.out) == cut
    request = model.requests[0]
    assert request.body["truncate"] is False and request.body["options"]["num_ctx"] > request.size / 3


@pytest.mark.parametrize("api", ["openai-chat", "gemini", "ollama"])
def test_a_text_too_long_to_embed_is_shortened_alone(stet, model, api):
    stet.configure(model.config(api) | {"embeddings": {"model": "embed"}})
    stet.write("long.md", "Zebras graze on the plain. " * 30)
    stet.write("short.md", "Sessions expire after an hour.\n")
    embed = model.embed
    model.embed = lambda text: Fault(500, "input is too large to process") if len(text) > 300 else embed(text)
    assert stet.run("search", "zebras graze", "--by", "vectors", "--json").json["hits"][0]["file"] == "long.md"
    assert all("an hour." in text for request in model.requests for text in request.inputs if "Sessions" in text)
