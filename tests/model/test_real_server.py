"""Stet against llama.cpp and Ollama with a real model. The model may answer badly, but nothing else may go wrong.

A test that takes `serve` runs twice: live in `make test-model`, and in `make test` on the bytes in recorded/.
"""

import json
import os
import re
from pathlib import Path

import pytest
from support.real_model import CAN_USE_TOOLS
from support.recorder import AbsentModel, Recorder
from support.replies import search_replace
from support.stet import PROJECT

every_api = pytest.mark.parametrize("api", ["openai-chat", "openai-responses", "anthropic", "ollama"])
both_servers = pytest.mark.parametrize("api", ["openai-chat", "ollama"])


@pytest.fixture(params=["replayed", pytest.param("live", marks=pytest.mark.model)])
def serve(request, stet):
    """Configures Stet for a server. `more` joins the config, and the rest goes to RealModel.config."""
    live = request.param == "live"
    if live and "own_edit" in request.node.name and not CAN_USE_TOOLS:
        pytest.skip("needs STET_TEST_MODEL=HuggingFaceTB/SmolLM3-3B")
    words = [word for word in re.findall(r"\w+", request.node.name.removeprefix("test_")) if word != request.param]
    recording = Path(__file__).with_name("recorded") / f"{'-'.join(words)}.jsonl"
    servers = request.getfixturevalue("real_model") if live else AbsentModel()

    def configure(api, more=None, **options):
        config = servers.config(api, **options)
        for provider in config["providers"].values():
            provider["baseUrl"] = recorder.in_place_of(provider["baseUrl"])
        stet.configure(config | (more or {}))

    with Recorder(None if live else recording) as recorder:
        yield configure
    if live and os.environ.get("STET_TEST_RECORD"):
        recorder.save(recording)


def run_slowly(stet, *arguments):
    """Gives the exit code, the JSON result and the log's model calls, each with what it had to do `without`."""
    process = stet.start(*arguments, "--json", "--verbose")
    out, err = process.communicate(timeout=1800)
    calls, without = [], []
    for event in (json.loads(line) for line in err.decode().splitlines() if line.startswith("{")):
        if event["event"] == "model.fallback":
            without.append(event["without"])
        elif event["event"] == "model.call":
            calls.append(event | {"without": without})
            without = []
    return process.returncode, json.loads(out), calls


def answered(calls):
    """Asserts that there were calls and that the model answered each. Gives how each answer ended."""
    endings = [call["outcome"] for call in calls]
    assert endings and set(endings) <= {"done", "tool", "truncated"}, calls
    assert all(call["inputTokens"] > 0 < call["outputTokens"] for call in calls), calls
    return endings


def dictating_call(name, **arguments):
    call = json.dumps({"name": name, "arguments": arguments})
    return f"Repeat this exactly, tags included:\n<tool_call>\n{call}\n</tool_call>"


def dictating_edit(prompt):
    """Even a small model can copy, so an edit under this config has no excuse."""
    templates = {"generate": "You repeat text exactly.", "generate-plain": "Add nothing.", "generate-request": prompt}
    return {"templates": {f"edit/{name}": text for name, text in templates.items()}, "annotation": {"enabled": False}}


@every_api
def test_chat(stet, serve, api):
    serve(api, maxTokens=40)
    reply = run_slowly(stet, "doctor")[1]["providers"][0]["reply"]
    assert reply["text"] and reply["stop"] == "done" and reply["inputTokens"] > 0 < reply["outputTokens"]


@every_api
def test_a_reply_is_cut_off(stet, serve, api):
    serve(api, {"templates": {"edit/suggest": "Write a long story."}}, maxTokens=3)
    stet.write("a.md", "Some words.\n")
    code, result, calls = run_slowly(stet, "suggest", "a.md", "--quote", "words")
    assert (code, answered(calls)) == (4, ["truncated"]) and "maxTokens" in result["error"]["hint"]


@every_api
def test_a_tool_call_and_its_result(stet, serve, api):
    prompt = dictating_call("writing_annotate", quote="very", ruleId="intensifier")
    templates = {"gadfly/critic": "You repeat text exactly.", "gadfly/draft": prompt}
    serve(api, {"templates": templates, "gadfly": {"strict": True, "maxTurns": 2}}, tools=True, maxTokens=120)
    stet.write("draft.md", "The plan is good.\n")  # It lacks the quote, and only a call that fails is answered.
    code, result, calls = run_slowly(stet, "gadfly", "draft.md")
    assert (code, answered(calls)[0], result["annotations"]) == (0, "tool", []), result
    assert calls[1]["inputTokens"] > calls[0]["inputTokens"]


@both_servers
def test_structured_output(stet, serve, api):
    serve(api)
    stet.write("a.md", "The meeting was very good and everyone left happy.\n")
    code, result, calls = run_slowly(stet, "suggest", "a.md", "--quote", "very good")
    assert (code, answered(calls), calls[0]["without"]) == (0, ["done"], []), result
    assert (result["start"], result["end"]) == (16, 25)
    assert result["suggestions"] and all(each["text"] not in ("", "very good") for each in result["suggestions"])


@every_api
def test_an_overflow_is_recognised(stet, serve, api):
    serve(api, {"templates": {"edit/suggest": "word " * 20_000}})
    stet.write("a.md", "Some words.\n")
    code, result, _ = run_slowly(stet, "suggest", "a.md", "--quote", "words")
    assert (code, result["error"]["kind"]) == (4, "context") and "contextWindow" in result["error"]["hint"]


@both_servers
def test_embeddings_find_by_meaning(stet, serve, api):
    serve(api, chat=False, embeddings=True)
    stet.write("pets.md", "Puppies need a walk twice a day.\n")
    stet.write("tax.md", "Invoices are due within thirty days.\n")
    stet.write("overlong.md", "1, 2; 3. 4! " * 100)
    for query, file in [("exercising my dog", "pets.md"), ("when to pay the bill", "tax.md")]:
        assert run_slowly(stet, "search", query, "--by", "vectors")[1]["hits"][0]["file"] == file


@both_servers
def test_a_dictated_edit_is_written(stet, serve, api):
    prompt = "Repeat this exactly:\n" + search_replace("a.md", "The sky is green.\n", "The sky is blue.\n")
    # Ollama refuses tools for `plain`, whose template has none. llama.cpp answers to any name.
    serve(api, dictating_edit(prompt), model="plain", maxTokens=80)
    stet.write("a.md", "The sky is green.\n\nThe grass is green.\n")
    code, result, calls = run_slowly(stet, "edit", "a.md", "-m", "Say: The sky is blue.", "--only", "1-1", "--yes")
    assert (code, answered(calls), calls[0]["without"]) == (0, ["done"], ["tools"] if api == "ollama" else []), result
    assert stet.read("a.md") == "The sky is blue.\n\nThe grass is green.\n"


def test_ollama_drops_a_call_to_a_tool_that_was_not_offered(stet, serve):
    prompt = dictating_call("rename_section", section_header="Sky", new_header="Air")
    serve("ollama", dictating_edit(prompt), maxTokens=80)
    stet.write("a.md", "# Sky\n\nIt is blue.\n\n# Grass\n\nIt is green.\n")
    code, result, calls = run_slowly(stet, "edit", "a.md", "-m", "Call it Air", "--only", "Sky", "--yes")
    assert (code, answered(calls), calls[0]["without"]) == (0, ["done"], ["tools"]), result
    assert stet.read("a.md") == "# Air\n\nIt is blue.\n\n# Grass\n\nIt is green.\n"


def test_ollama_refuses_effort_for_a_model_that_cannot_think(stet, serve):
    serve("ollama", effort="low", maxTokens=40)
    code, result, calls = run_slowly(stet, "doctor")
    assert (code, calls[0]["without"]) == (0, ["effort"]), result


@pytest.mark.parametrize("name", ["absent", "minilm"])
def test_doctor_explains_a_wrong_model_in_ollama(stet, serve, name):
    cause, way_out = ("not found", "`ollama pull absent`") if name == "absent" else ("not support chat", "often model")
    serve("ollama", model=name)
    error = run_slowly(stet, "doctor")[1]["providers"][0]["error"]
    assert cause in error["message"] and way_out in error["hint"]


def test_ollama_is_asked_which_models_it_has(stet, serve):
    serve("ollama", model="", maxTokens=40)
    [provider] = run_slowly(stet, "doctor")[1]["providers"]
    assert provider["ok"] and provider["model"] in ("chat:latest", "plain:latest")


@pytest.mark.parametrize("change", ["port", "heading"])
def test_the_models_own_edit(stet, serve, change):
    """Nothing is dictated."""
    before = "# Kettle\n\nA tiny queue.\n\n## Settings\n\n- port: 80\n- workers: 2\n\n## Licence\n\nMIT.\n"
    old, new = {"port": ("80", "8443"), "heading": ("Settings", "Options")}[change]
    serve("ollama", {"annotation": {"enabled": False}}, maxTokens=200)
    stet.write("a.md", before)
    code, result, _ = run_slowly(
        stet, "edit", "a.md", "-m", f"Change the {change} to {new}", "--only", "Settings", "--yes"
    )
    assert (code, stet.read("a.md")) == (0, before.replace(old, new)), result


@pytest.mark.model
@pytest.mark.parametrize(
    ("section", "request_"),
    [("Features", "Add a list item saying that it has no dependencies"), ("Examples", "Rename this section to Usage")],
)
def test_edits_a_real_readme_inside_the_fence_or_not_at_all(stet, real_model, section, request_):
    before = (PROJECT / "node_modules/ms/readme.md").read_text()
    stet.write("readme.md", before)
    # `--only` is the fence here. Triage by a model would double the time.
    stet.configure(real_model.config(maxTokens=200) | {"annotation": {"enabled": False}, "edit": {"maxRepairs": 1}})
    code, result, calls = run_slowly(stet, "edit", "readme.md", "-m", request_, "--only", section, "--yes")
    print(
        f"\nexit {code} after {[(call['purpose'], call['outcome']) for call in calls]}\n{json.dumps(result, indent=1)}"
    )

    after = stet.read("readme.md")
    start = before.index(f"## {section}")
    assert after.startswith(before[:start]) and after.endswith(before[before.index("\n## ", start) :])
    last_ending = answered(calls)[-1]
    match code, result.get("error", {}).get("kind"):
        case 0, None:
            assert result["edits"] and not result["heldBack"]
            assert result["changeId"] if after != before else "changes nothing" in result["notices"][0]
        case 3, None:
            assert result["heldBack"] and bool(result["changeId"]) == (after != before)
        case 1, "refused":
            assert after == before and result["error"]["edits"] and len(calls) == 2
        case 4, "reply":
            assert after == before
            assert last_ending == "truncated" or "reply has no edit" in result["error"]["message"]
        case _:
            pytest.fail(f"exit {code} is not the model's fault: {result}")
    if after != before:
        stet.run("undo")
    assert stet.tree() == {"readme.md": before.encode()}
