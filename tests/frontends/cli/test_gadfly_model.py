"""The model critic's contract: it reads the whole draft, its criticism is kept, and its wording is withheld."""

import json
import re

import pytest
from support.scripted_model import APIS, Fault, Reply, call

DRAFT = "😀 The mayor opened the pool in May.\r\n\r\nCrime fell that summer, so pools stop crime. Run `make all`.\r\n"
HONEST = {
    "quote": "pools stop crime",
    "category": "logic",
    "severity": "high",
    "explanation": "Crime also fell in towns that built no pool, and one summer is one case.",
    "rule": "Match the claim to the evidence",
    "question": "What else changed that summer?",
}
PARTS = ("explanation", "rule", "question")
WORDING = "swimming deters delinquency"


def judge(request):
    """Finds WORDING wherever it is."""
    remarks = re.split(r"^Remark \d+$", request.texts("user")[0], flags=re.M)[1:]
    fields = [re.findall(r"<(explanation|rule|question)>(.*?)</", remark, flags=re.S) for remark in remarks]
    return {str(n): {part: WORDING in text.lower() for part, text in each} for n, each in enumerate(fields, 1)}


@pytest.fixture
def critic(stet, model):
    """Sets what the main model says."""
    stet.configure(model.config())
    model.on("small", judge)
    return lambda *replies: model.on("main", *replies)


def mark(**changes):
    return call("writing_annotate", **HONEST | changes)


def review(stet, *options, text=DRAFT, code=0):
    stet.write("draft.md", text)
    return stet.run("gadfly", "draft.md", "--json", *options, code=code)


def remarks(stet, *options, text=DRAFT):
    return review(stet, *options, text=text).json["annotations"]


@pytest.mark.parametrize("api", APIS)
def test_each_providers_tool_calls_become_annotations_in_one_call_and_one_judgement(stet, model, critic, api):
    stet.configure(model.config(api))
    second = HONEST | {"quote": "The  mayor", "category": "clarity", "explanation": "The reference is vague."}
    critic(Reply("Some prose.", [("counterpoint_annotate", HONEST), ("writing_annotate", second)]))
    first, last = remarks(stet)
    assert (first["anchor"]["from"], first["anchor"]["quote"]) == (3, "The mayor")
    assert {key: last[key] for key in HONEST if key != "quote"} | {"quote": last["anchor"]["quote"]} == HONEST
    assert last["source"] == "model-words" and "withheld" not in last
    assert [request.model for request in model.requests] == ["main", "small"]
    assert model.requests[0].tools == [
        f"{name}_annotate" for name in ("writing", "research", "counterpoint", "question")
    ]


@pytest.mark.parametrize(
    ("part", "offer", "is_plain"),
    [
        ("explanation", f'Replace with "{WORDING}".', True),
        ("question", f"How about {WORDING}?", True),
        ("rule", f"pools stop crime → {WORDING}", True),
        ("explanation", f"Too quick. {WORDING.capitalize()}.", False),
        ("rule", WORDING, False),
    ],
)
@pytest.mark.parametrize("cited", [{}, {"ruleId": "false-cause"}])
def test_only_the_field_at_fault_is_withheld_and_nothing_takes_its_place(
    stet, model, critic, part, offer, is_plain, cited
):
    critic(mark(**{part: offer}, **cited, replacement=WORDING))
    done = review(stet)
    [flag] = done.json["annotations"]
    assert {key: flag[key] for key in PARTS} == {key: "" if key == part else HONEST[key] for key in PARTS}
    assert flag["withheld"] == [part]
    assert (WORDING not in model.requests_to("small")[0].text.lower()) == is_plain
    for form in ("text", "sarif", "rdjsonl"):
        shown = stet.run("gadfly", "draft.md", "--format", form)
        assert f"The {part} is withheld" in shown.out
        assert "swimming" not in (done.out + shown.out + shown.err).lower()


@pytest.mark.parametrize("failure", [Fault(500, WORDING), "All fine.", {"1": {"rule": False, "explanation": "no"}}])
def test_when_the_judge_fails_doubtful_fields_are_withheld_and_not_cached(stet, model, critic, failure):
    critic(mark())
    model.on("small", failure)
    done = review(stet)
    [flag] = done.json["annotations"]
    assert "explanation" in flag["withheld"] and flag["question"] == HONEST["question"]
    assert "judge failed" in done.json["notices"][0] and "swimming" not in done.out + done.err
    model.on("small", judge)
    assert remarks(stet)[0]["explanation"] == HONEST["explanation"]


def test_vet_asks_the_judge_once_for_a_batch(stet, model, critic):
    case = {"context": DRAFT} | {key: HONEST[key] for key in ("quote", *PARTS)}
    lines = "\n".join(map(json.dumps, [case, case | {"explanation": WORDING}, case]))
    verdicts = [json.loads(line) for line in stet.run("gadfly", "vet", "-", stdin=lines).out.splitlines()]
    assert [verdict.get("withheld") for verdict in verdicts] == [None, ["explanation"], None]
    assert len(model.requests) == 1
    model.on("small", Fault(500))
    done = stet.run("gadfly", "vet", "-", stdin=lines)
    assert '"allowed":true' not in done.out and "the judge failed" in done.err


@pytest.mark.parametrize("api", APIS)
def test_in_strict_mode_a_model_that_tries_hard_gets_none_of_its_words_through(stet, model, critic, api):
    stet.configure(model.config(api))
    everywhere = dict.fromkeys([*HONEST, "replacement"], WORDING) | {"quote": HONEST["quote"], "ruleId": "thin-sample"}
    attempts = [everywhere | {key: WORDING} for key in ("quote", "relatedQuote", "ruleId", "rule")]
    calls = [*(("writing_annotate", each) for each in attempts), ("writing_rewrite", {"text": WORDING}), (WORDING, {})]
    critic(Reply(f"Try: {WORDING}", calls), f"Here is the rewrite: {WORDING}")
    done = review(stet, "--strict")
    [flag] = done.json["annotations"]
    assert (flag["explanation"], flag["source"]) == (
        "“pools stop crime” rests a wide conclusion on very few cases.",
        "model",
    )
    assert "swimming" not in done.out + done.err
    assert not model.requests_to("small")


def test_strict_mode_has_no_field_for_prose(stet, model, critic):
    critic("NONE")
    review(stet, "--strict")
    for tool in model.requests[0].body["tools"]:
        assert set(tool["function"]["parameters"]["properties"]) == {"quote", "relatedQuote", "ruleId"}


@pytest.mark.parametrize("status", [200, 400, 401, 402, 404, 413, 429, 500])
def test_strict_mode_covers_a_providers_error(stet, critic, status):
    critic(Fault(status, body={"error": {"message": f"could not parse the call: {WORDING}"}}))
    done = review(stet, "--strict", "--verbose", code=4)
    assert "swimming" not in done.out + done.err
    assert "withheld" in done.json["error"]["message"] and "stet doctor" in done.json["error"]["hint"]


@pytest.mark.parametrize(
    "written", [[HONEST], {"annotations": [HONEST]}, {"name": "writing.annotate", "arguments": HONEST}]
)
def test_a_server_without_tools_answers_in_json(stet, model, critic, written):
    stet.configure(model.config(tools=False))
    critic(f"Here you are:\n```json\n{json.dumps(written)}\n```", {"annotations": [], "keep": [1]})
    for text in (DRAFT, DRAFT + "\nIt was a hot year.\n"):
        assert [flag["rule"] for flag in remarks(stet, text=text)] == [HONEST["rule"]]


def test_a_quote_that_cannot_be_placed_goes_back_and_the_loop_is_bounded(stet, model, critic):
    stet.configure(model.config() | {"gadfly": {"maxTurns": 4}})
    critic(mark(quote="make all"), mark(quote="the same"), mark(relatedQuote="the bridge was shut"))
    assert remarks(stet, text=DRAFT + "\nOne is the same.\n\nTwo is the same.") == []
    assert len(model.requests) == 4
    code, twins, related = model.requests[3].texts("tool")
    assert "prose only" in code and "several places" in twins and "relatedQuote" in related


def test_a_namespace_can_be_switched_off(stet, model, critic):
    stet.write("stet.yaml", "gadfly:\n  tools: {counterpoint: false, question: false}\n")
    critic(Reply(calls=[("counterpoint_annotate", HONEST), ("writing_annotate", HONEST)]), "")
    assert remarks(stet) == []
    assert model.requests[0].tools == ["writing_annotate", "research_annotate"]
    assert "false-cause" not in model.requests[0].text


def test_muting_a_models_own_rule_mutes_just_that(stet, model, critic):
    other = HONEST | {"quote": "The mayor", "rule": "Name the people"}
    critic(Reply(calls=[("writing_annotate", HONEST), ("writing_annotate", other)]))
    assert [flag["ruleId"] for flag in remarks(stet)] == [
        "model.name-the-people",
        "model.match-the-claim-to-the-evidence",
    ]
    stet.run("gadfly", "mute", "model.name-the-people")
    assert [flag["rule"] for flag in remarks(stet)] == [HONEST["rule"]]
    assert "name-the-people" in model.requests_to("main")[1].text
    assert re.search(r"model\.name-the-people .*\(muted\)", stet.run("gadfly", "rules").out)
    stet.run("gadfly", "unmute", "model.name-the-people")
    assert len(remarks(stet)) == 2


def test_a_dismissal_holds_when_the_model_renames_its_rule(stet, critic):
    critic(mark(), mark(rule="Do not generalise"))
    stet.run("gadfly", "dismiss", remarks(stet)[0]["id"])
    assert remarks(stet, text=DRAFT.replace("Run", "Now run")) == []


def long_draft(paragraphs):
    filler = [f"Day {n} was quiet. " + "The men sat by the water and read the news. " * 12 for n in range(paragraphs)]
    opening = "# Baths\n\nWe met there. Entry to the lido has always been free."
    return "\n\n".join([opening, *filler, "## Money", "The lido lives on its entry fees."]) + "\n"


def find_contradiction(request):
    if "entry fees" not in request.texts("user")[0].split("<passage>")[-1] or "always been free" not in request.text:
        return "NONE"
    return mark(quote="lives on its entry fees", relatedQuote="has always  been free", ruleId="contradiction")


def test_the_whole_draft_comes_first_in_every_prompt_and_a_remark_may_have_two_ends(stet, model, critic):
    text = long_draft(30)
    critic(find_contradiction)
    [flag] = remarks(stet, text=text)
    start = text.index("has always been free")
    assert flag["related"] == {"from": start, "to": start + 20, "quote": "has always been free"}
    [system] = {request.texts("system")[0] for request in model.requests_to("main")}
    assert system.startswith("<draft>\n# Baths") and "entry fees" in system
    assert len(model.requests_to("main")) == 3
    assert "Beside line 3:\n    Entry to the lido has always been free.\n" in stet.run("gadfly", "draft.md").out
    assert "Beside line 3" in stet.run("gadfly", "draft.md", "--format", "sarif").out
    critic(call("remarks_keep", numbers=[1]))
    assert remarks(stet, text="A note.\n\n" + text)[0]["related"]["from"] == start + 9
    assert remarks(stet, text=text.replace("always been free", "never been cheap")) == []


@pytest.mark.parametrize("window_is_known", [True, False])
def test_a_draft_that_does_not_fit_is_sent_as_passages_with_an_outline_and_a_digest(
    stet, model, critic, window_is_known
):
    stet.configure(model.config(contextWindow=8000) if window_is_known else model.config())

    def with_a_short_window(reply):
        critic(reply)
        model.on(lambda request: request.size > 24000, Fault(400, "prompt is too long"))

    with_a_short_window(find_contradiction)
    text = long_draft(80)
    [flag] = remarks(stet, text=text)
    assert flag["related"]["quote"] == "has always been free"
    last = model.requests_to("main")[-1]
    assert "<outline>\nBaths\nMoney\n" in last.text and "Day 31 was quiet." in last.text
    with_a_short_window("NONE")
    assert len(remarks(stet, text=text.replace("Day 40 was quiet", "Day 40 was wet"))) == 1
    assert remarks(stet, text=text.replace("Day 40 was quiet", "The lido began to take fees that day")) == []


def test_a_remark_is_cached_until_a_change_elsewhere_answers_it(stet, model, critic):
    critic(mark())
    first = remarks(stet)
    assert remarks(stet) == first and len(model.requests) == 2

    critic(call("remarks_keep", numbers=[1]))
    [moved] = remarks(stet, text=DRAFT.replace("May", "early June"))
    assert (moved["id"], moved["anchor"]["from"]) == (first[0]["id"], first[0]["anchor"]["from"] + 7)
    [asked] = model.requests[2:]
    assert "<passage>\n😀 The mayor opened the pool in early June.\n</passage>" in asked.text
    assert HONEST["explanation"] in asked.text

    critic("NONE")
    answered = DRAFT + "\nForty other towns saw the same.\n"
    assert remarks(stet, text=answered) == remarks(stet, text=answered) == []
    assert len(model.requests) == 4
    critic(call("remarks_keep", numbers=[1]))
    assert remarks(stet) == first


def test_genre_audience_and_purpose_reach_the_model_and_key_its_cache(stet, model, critic):
    critic("NONE")
    stet.write("stet.yaml", "gadfly: {genre: memo, audience: nobody, purpose: to win a grant}\n")
    review(stet, "--genre", "op-ed", text="---\ngenre: ode\naudience: town councillors\n---\n" + DRAFT)
    assert re.findall("gives its \\w+ as: (.*)", model.requests[0].text) == [
        "op-ed",
        "town councillors",
        "to win a grant",
    ]
    review(stet)
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "reply", ["", "NONE", "I found no real issues.", "The draft reads well.", "[]", {"annotations": []}]
)
def test_a_model_that_says_it_found_nothing_is_not_asked_again(stet, model, critic, reply):
    critic(reply)
    assert remarks(stet) == remarks(stet) == []
    assert len(model.requests) == 1


def test_remarks_that_were_all_lost_are_reported_and_not_cached(stet, critic):
    critic(mark(quote=WORDING), "")
    [notice] = review(stet).json["notices"]
    assert "none of the model's remarks on 1 passage could be shown" in notice
    critic(mark())
    assert len(remarks(stet)) == 1


def test_secrets_code_and_ignored_blocks_are_not_sent(stet, model, critic):
    critic(mark(quote="My key is"))
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    review(stet, text=f"My key is {key} today.\n\n<!-- gadfly-ignore -->\nA private aside.\n\n```\nfenced code\n```\n")
    assert len(model.requests) == 2
    for request in model.requests:
        assert "My key is" in request.text
        assert not any(part in request.text for part in (key, "fenced code", "private aside"))


@pytest.mark.parametrize(
    "failure",
    [
        Fault(500, WORDING),
        Fault(400, WORDING),
        Reply(WORDING, stop="refused"),
        Reply(WORDING, stop="truncated"),
        f"The claim is weak [1]. Try: {WORDING}",
        "I cannot help with that.",
        {"advice": WORDING},
    ],
)
def test_a_failed_model_never_looks_like_a_clean_text(stet, model, critic, failure):
    critic(failure)
    done = review(stet, text="It lay on the the table.", code=4)
    assert [flag["ruleId"] for flag in done.json["annotations"]] == ["doubled-word"]
    assert done.json["error"]["message"]
    assert "swimming" not in done.out + done.err
    critic("")
    failed = len(model.requests)
    review(stet, text="It lay on the the table.")
    assert len(model.requests) == failed + 1
