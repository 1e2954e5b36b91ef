"""The model critic's contract: whatever a model sends, no wording of its own for the text reaches the writer."""

import json

import pytest
from support.scripted_model import APIS, Fault, Reply, call

DRAFT = "😀 The mayor opened the pool in May.\r\n\r\nCrime fell that summer, so pools stop crime. Run `make all`.\r\n"
HONEST = {
    "quote": "pools stop crime",
    "category": "logic",
    "severity": "high",
    "explanation": "The conclusion is universal, but the evidence is one case.",
    "rule": "Match the claim to the evidence",
    "question": "What else changed that summer?",
}
WORDING = "swimming deters delinquency"


def review(stet, *options, text=DRAFT, code=0):
    stet.write("draft.md", text)
    return stet.run("gadfly", "draft.md", "--json", *options, code=code)


@pytest.mark.parametrize("api", APIS)
def test_each_providers_tool_calls_become_annotations(stet, model, api):
    stet.configure(model.config(api))
    second = HONEST | {"quote": "The  mayor", "category": "clarity", "explanation": "The reference is vague."}
    model.reply(Reply("Some prose.", [("counterpoint_annotate", HONEST), ("writing_annotate", second)]), "Done.")
    first, last = review(stet).json["annotations"]
    assert (first["anchor"]["from"], first["anchor"]["quote"]) == (3, "The mayor")
    assert {key: last[key] for key in HONEST if key != "quote"} | {"quote": last["anchor"]["quote"]} == HONEST
    assert last["source"] == "model-words"
    assert model.requests[0].tools == [
        f"{name}_annotate" for name in ("writing", "research", "counterpoint", "question")
    ]
    assert len(model.requests[1].texts("tool")) >= 1


def rewrites():
    cited = HONEST | {"ruleId": "false-cause"}
    attempts = [
        cited | {"explanation": f'Replace with "{WORDING}".'},
        cited | {"explanation": f"The claim is too quick. Perhaps {WORDING}."},
        cited | {"question": f"How about {WORDING}?"},
        cited | {"rule": f"pools stop crime → {WORDING}"},
        cited | {"replacement": WORDING},
        cited | {"severity": WORDING, "category": WORDING, "explanation": f"`{WORDING}`"},
        HONEST | {"explanation": f"Write {WORDING} instead."},
        HONEST | {"ruleId": WORDING, "rule": f"*{WORDING}*"},
        HONEST | {"quote": WORDING},
    ]
    calls = [("writing_annotate", arguments) for arguments in attempts]
    return Reply(f"Try: {WORDING}", [*calls, ("writing_rewrite", {"text": WORDING}), (WORDING, {})])


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("mode", [[], ["--strict"]])
def test_a_model_that_tries_hard_to_rewrite_gets_only_the_catalogues_words_through(stet, model, api, mode):
    stet.configure(model.config(api))
    model.reply(rewrites(), f"Here is the rewrite: {WORDING}")
    done = review(stet, *mode)
    [flag] = done.json["annotations"]
    assert (flag["rule"], flag["source"]) == ("After is not because", "model")
    assert "swimming" not in done.out + done.err
    assert stet.read("draft.md") == DRAFT


def test_strict_mode_has_no_field_for_prose_and_shows_none(stet, model):
    stet.configure(model.config())
    model.reply(call("writing_annotate", **HONEST, ruleId="thin-sample"), "")
    assert review(stet).json["annotations"][0]["explanation"] == HONEST["explanation"]
    model.reply(call("writing_annotate", **HONEST, ruleId="thin-sample"), "")
    [flag] = review(stet, "--strict").json["annotations"]
    assert flag["explanation"] == "“pools stop crime” rests a wide conclusion on very few cases."
    for tool in model.requests[-1].body["tools"]:
        assert set(tool["function"]["parameters"]["properties"]) == {"quote", "ruleId"}


@pytest.mark.parametrize(
    "written", [[HONEST], {"annotations": [HONEST]}, {"name": "writing.annotate", "arguments": HONEST}]
)
def test_a_server_without_tools_answers_in_json(stet, model, written):
    stet.configure(model.config(tools=False))
    model.reply(f"Here you are:\n```json\n{json.dumps(written)}\n```")
    assert [flag["rule"] for flag in review(stet).json["annotations"]] == [HONEST["rule"]]


def test_a_quote_that_cannot_be_placed_goes_back_and_the_loop_is_bounded(stet, model):
    stet.configure(model.config() | {"gadfly": {"maxTurns": 3}})
    model.reply(*(call("writing_annotate", **HONEST | {"quote": quote}) for quote in ("make all", "the same")))
    assert review(stet, text=DRAFT + "\nOne is the same.\n\nTwo is the same.").json["annotations"] == []
    assert len(model.requests) == 3
    code, twins = model.requests[2].texts("tool")
    assert "prose only" in code
    assert "several places" in twins


def test_a_namespace_can_be_switched_off(stet, model):
    stet.configure(model.config())
    stet.write("stet.yaml", "gadfly:\n  tools: {counterpoint: false, question: false}\n")
    model.reply(Reply(calls=[("counterpoint_annotate", HONEST), ("writing_annotate", HONEST)]), "")
    assert review(stet).json["annotations"] == []
    assert model.requests[0].tools == ["writing_annotate", "research_annotate"]
    assert "false-cause" not in model.requests[0].text


def test_unchanged_blocks_come_from_the_cache(stet, model):
    stet.configure(model.config())
    model.reply(call("writing_annotate", **HONEST), "")
    first = review(stet).json["annotations"]
    assert review(stet).json["annotations"] == first
    assert len(model.requests) == 2
    [moved] = review(stet, text=DRAFT.replace("May", "early June")).json["annotations"]
    assert (moved["id"], moved["anchor"]["from"]) == (first[0]["id"], first[0]["anchor"]["from"] + 7)
    assert "<draft>\n😀 The mayor opened the pool in early June.\n</draft>" in model.requests[2].text


@pytest.mark.parametrize(
    "reply", ["", "NONE", "I found no real issues.", "The draft reads well.", "[]", {"annotations": []}]
)
def test_a_model_that_says_it_found_nothing_is_not_asked_again(stet, model, reply):
    stet.configure(model.config())
    model.reply(reply)
    for _ in range(2):
        assert review(stet).json["annotations"] == []
    assert len(model.requests) == 1


def test_remarks_that_were_all_lost_are_reported_and_not_cached(stet, model):
    stet.configure(model.config())
    model.reply(call("writing_annotate", **HONEST | {"quote": WORDING}), "")
    [notice] = review(stet).json["notices"]
    assert "none of the model's remarks on 1 passage could be shown" in notice
    model.reply(call("writing_annotate", **HONEST), "")
    assert len(review(stet).json["annotations"]) == 1


def test_secrets_code_and_ignored_blocks_are_not_sent(stet, model):
    stet.configure(model.config())
    model.reply("")
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    review(stet, text=f"My key is {key} today.\n\n<!-- gadfly-ignore -->\nA private aside.\n\n```\nfenced code\n```\n")
    assert "My key is" in model.requests[0].text
    assert not any(part in model.requests[0].text for part in (key, "fenced code", "private aside"))


@pytest.mark.parametrize(
    "failure",
    [
        Fault(500),
        Reply(WORDING, stop="refused"),
        Reply(WORDING, stop="truncated"),
        f"The claim is weak [1]. Try: {WORDING}",
        "I cannot help with that.",
        {"advice": WORDING},
    ],
)
def test_a_failed_model_never_looks_like_a_clean_text(stet, model, failure):
    stet.configure(model.config())
    model.reply(failure)
    done = review(stet, text="It lay on the the table.", code=4)
    assert [flag["ruleId"] for flag in done.json["annotations"]] == ["doubled-word"]
    assert done.json["error"]["message"]
    assert "swimming" not in done.out + done.err
    model.reply("")
    review(stet, text="It lay on the the table.")
    assert len(model.requests) == 2
