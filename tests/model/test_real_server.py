"""Stet against llama.cpp with a real model. The model may answer badly, but nothing else may go wrong."""

import json

import pytest
from support.replies import search_replace
from support.stet import PROJECT

pytestmark = pytest.mark.model
served_apis = pytest.mark.parametrize("api", ["openai-chat", "openai-responses", "anthropic"])


def run_slowly(stet, *arguments):
    """Gives the exit code, the JSON result and the log's model calls."""
    process = stet.start(*arguments, "--json", "--verbose")
    out, err = process.communicate(timeout=900)
    events = [json.loads(line) for line in err.decode().splitlines() if line.startswith("{")]
    return process.returncode, json.loads(out), [event for event in events if event["event"] == "model.call"]


def answered(calls):
    """Asserts that there were calls and that the model answered each. Gives how each answer ended."""
    endings = [call["outcome"] for call in calls]
    assert endings and set(endings) <= {"done", "tool", "truncated"}, calls
    assert all(call["inputTokens"] > 0 < call["outputTokens"] for call in calls), calls
    return endings


@served_apis
def test_chat(stet, real_model, api):
    stet.configure(real_model.config(api))
    reply = stet.run("doctor", "--json").json["providers"][0]["reply"]
    print(f"\n{api}: {reply}")
    assert reply["text"] and reply["stop"] == "done" and reply["inputTokens"] > 0 < reply["outputTokens"]


@served_apis
def test_a_tool_call_and_its_result(stet, real_model, api):
    call = {"name": "writing_annotate", "arguments": {"quote": "very", "ruleId": "intensifier"}}
    prompt = f"Repeat this exactly, tags included:\n<tool_call>\n{json.dumps(call)}\n</tool_call>"
    templates = {"gadfly/critic": "You repeat text exactly.", "gadfly/draft": prompt}
    config = real_model.config(api, baseUrl=f"{real_model.tool_url}/v1", maxTokens=120)
    stet.configure(config | {"templates": templates, "gadfly": {"strict": True, "maxTurns": 2}})
    stet.write("draft.md", "The plan is very good.\n")
    code, result, calls = run_slowly(stet, "gadfly", "draft.md")
    print(f"\n{api}: {[call['outcome'] for call in calls]}")
    assert (code, answered(calls)[0]) == (0, "tool"), result
    flags = [(flag["anchor"]["quote"], flag["ruleId"]) for flag in result["annotations"]]
    assert flags == [("very", "intensifier")]
    assert calls[1]["inputTokens"] > calls[0]["inputTokens"]


def test_structured_output(stet, real_model):
    stet.configure(real_model.config())
    stet.write("a.md", "The meeting was very good and everyone left happy.\n")
    code, result, calls = run_slowly(stet, "suggest", "a.md", "--quote", "very good")
    print(f"\nsuggest: {result}")
    assert (code, answered(calls)) == (0, ["done"]), result
    assert (result["start"], result["end"]) == (16, 25)
    assert result["suggestions"] and all(each["text"] not in ("", "very good") for each in result["suggestions"])


def test_an_overflow_is_recognised(stet, real_model):
    stet.configure(real_model.config() | {"templates": {"edit/suggest": "word " * 20_000}})
    stet.write("a.md", "Some words.\n")
    code, result, _ = run_slowly(stet, "suggest", "a.md", "--quote", "words")
    assert (code, result["error"]["kind"]) == (4, "context")


def test_embeddings_find_by_meaning(stet, real_model):
    stet.configure(real_model.config(chat=False, embeddings=True))
    stet.write("pets.md", "Puppies need a walk twice a day.\n")
    stet.write("tax.md", "Invoices are due within thirty days.\n")
    stet.write("overlong.md", "1, 2; 3. 4! " * 100)
    for query, file in [("exercising my dog", "pets.md"), ("when to pay the bill", "tax.md")]:
        assert stet.run("search", query, "--by", "vectors", "--json").json["hits"][0]["file"] == file


def test_a_dictated_edit_is_written(stet, real_model):
    """Even a small model can copy, so this edit has no excuse."""
    prompt = "Repeat this exactly:\n" + search_replace("a.md", "The sky is green.\n", "The sky is blue.\n")
    templates = {"edit/generate": "You repeat text exactly.", "edit/generate-request": prompt}
    stet.configure(real_model.config(maxTokens=80) | {"templates": templates, "annotation": {"enabled": False}})
    stet.write("a.md", "The sky is green.\n\nThe grass is green.\n")
    code, result, calls = run_slowly(stet, "edit", "a.md", "-m", "Make the sky blue", "--only", "1-1", "--yes")
    assert (code, answered(calls)) == (0, ["done"]), result
    assert stet.read("a.md") == "The sky is blue.\n\nThe grass is green.\n"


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
