"""`stet edit` with scripted models, some of which misbehave."""

import re
import threading

import pytest
from support.editing import BASS, DESIGN, HATS, KICK, QUIET_KICK, SONG, edit, mark, swap, tool, tools, triage, whole
from support.scripted_model import Fault, Reply, call

MELODY = '$: note("c3 e3 g3").sound("piano")\n'
SERVICE = """import json


def fetch(url, timeout=5):
    return get(url, timeout=timeout)


def parse(body):
    return json.loads(body)
"""


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    stet.write("song.strudel", SONG)


@pytest.mark.parametrize(
    ("request_", "annotated", "after"),
    [
        ("make the kick quieter", "// MODIFY THIS: Lower the kick with gain\n" + SONG, QUIET_KICK + HATS + BASS),
        ("remove the hi-hats", KICK + "// DELETE THIS: The hi-hats go\n" + HATS + BASS, KICK + BASS),
        ("add a melody", SONG + "// ADD NEW CODE BELOW: A melody over the drums\n", SONG + MELODY),
        (
            "make it more minimal - remove the bass, simplify drums",
            f"// MODIFY THIS: One kick only\n{KICK}// DELETE THIS: No hi-hats\n{HATS}// DELETE THIS: No bassline\n"
            + BASS,
            '$: sound("bd")\n',
        ),
    ],
    ids=["modify", "delete", "add", "several"],
)
@pytest.mark.parametrize("form", ["```javascript\n{}```", "{}"], ids=["fenced", "bare"])
def test_directive_comments_in_a_copy_are_marks(stet, model, request_, annotated, after, form):
    model.on("small", form.format(annotated))
    model.on("main", form.format(after))
    result = edit(stet, "song.strudel", request_)
    assert stet.read("song.strudel") == after
    assert (result["confidence"], result["usedFallback"], result["usage"]["calls"]) == (0.9, False, 2)


def test_new_hats_go_outside_the_stack_they_were_removed_from(stet, model):
    stack = '$: stack(\n  sound("bd*4"),\n  sound("hh*8"),\n  sound("~ sd")\n)\n'
    thinned = stack.replace('  sound("hh*8"),\n', "")
    hats = '$: sound("hh*16").bank("RolandTR808")\n'
    steps = [
        ("add drums in a stack", triage("NEW"), stack),
        ("add a bass", triage("ADD"), stack + BASS),
        ("remove the hi-hat from the stack", triage("DELETE", mark("DELETE", 'sound("hh*8"),')), thinned + BASS),
    ]
    for request, marks, after in steps:
        model.on("small", marks)
        model.on("main", whole(after, "new.strudel"))
        edit(stet, "new.strudel", request, *([] if after == stack else ["--continue"]))
        assert stet.read("new.strudel") == after
    model.on("small", triage("ADD"))
    model.on("main", whole(thinned + BASS.replace("sawtooth", "sine") + hats, "new.strudel"))
    stet.run("edit", "--continue", "-m", "add new hi-hats from another kit", "--yes", code=3)
    assert stet.read("new.strudel") == thinned + BASS + hats
    assert all("remove the hi-hat from the stack" in request.text for request in model.requests[-2:])


SECTION_CASES = [
    (
        "Change Redis to Memcached in the caching section",
        triage("MODIFY", mark("MODIFY", "### Redis Cache")),
        [
            tool("update", "### Redis Cache", find_text="Redis 7.0", replace_text="Memcached 1.6"),
            tool("update", "### Redis Cache", find_text="Redis Cache", replace_text="Memcached Cache"),
        ],
        DESIGN.replace("Redis 7.0", "Memcached 1.6").replace("Redis Cache", "Memcached Cache"),
    ),
    (
        "Add rate limiting to Security Considerations",
        triage("ADD", mark("ADD", "## Security Considerations")),
        [tool("append", "## Security Considerations", content="\n- **Rate Limiting**: 100 a minute")],
        DESIGN.replace("services\n", "services\n- **Rate Limiting**: 100 a minute\n"),
    ),
    (
        "Rewrite the Executive Summary to focus on scalability",
        "<!-- MODIFY THIS: Focus on scalability -->\n## Executive Summary\n",
        [tool("replace", "## Executive Summary", new_content="It scales out.")],
        re.sub(r"(?s)Customers ask.*look-up\.", "It scales out.", DESIGN),
    ),
    (
        "Add a Load Balancer component section after the Component Details",
        triage("ADD", mark("ADD", "## Component Details")),
        [tool("add", "### Load Balancer", content="- NGINX", insert_after="## Component Details")],
        DESIGN.replace("## Security", "### Load Balancer\n\n- NGINX\n\n## Security"),
    ),
    (
        "Remove the Redis Cache section from the design doc",
        triage("DELETE", mark("DELETE", "Redis Cache")),
        [tool("delete", "### Redis Cache")],
        re.sub(r"(?s)### Redis Cache.*?(?=### Tracking)", "", DESIGN),
    ),
]


@pytest.mark.parametrize("misbehaves", [False, True])
@pytest.mark.parametrize(
    ("request_", "marks", "calls", "after"), SECTION_CASES, ids=["update", "append", "replace", "add", "delete"]
)
def test_section_tools(stet, model, request_, marks, calls, after, misbehaves):
    stet.write("design.md", DESIGN)
    stray = tool("update", "## Open Questions", find_text="broker", replace_text="server")
    model.on("small", marks)
    model.on("main", tools(*calls, stray) if misbehaves else call("edit_document", **tools(*calls)))
    result = edit(stet, "design.md", request_, code=3 if misbehaves else 0)
    assert stet.read("design.md") == after
    assert (len(result["heldBack"]), result["answer"]) == (misbehaves, "Done.")


def test_only_holds_back_a_stray_change_in_a_whole_file(stet, model):
    model.reply(whole(QUIET_KICK + HATS.replace("8", "16") + BASS))
    result = edit(stet, "song.strudel", "make the kick quieter", "--only", "1-1", code=3)
    assert stet.read("song.strudel") == QUIET_KICK + HATS + BASS
    assert len(result["heldBack"]) == 1


def test_nothing_but_marks_is_taken_from_the_annotator(stet, model):
    model.on("small", KICK + '// MODIFY THIS: Soften the hi-hats\n$: sound("hh*8").gain(0.1)\n$: sound("cb")\n')
    model.on("main", swap(HATS, '// MODIFY THIS: Soften the hi-hats\n$: sound("hh*8").gain(0.5)\n'))
    assert edit(stet, "song.strudel", "softer hats")["marks"][0]["startLine"] == 2
    assert stet.read("song.strudel") == KICK + '$: sound("hh*8").gain(0.5)\n' + BASS
    assert "gain(0.1)" not in model.requests_to("main")[0].text


def test_a_delete_mark_opens_its_block_and_removes_nothing_itself(stet, model):
    stet.write("a.py", SERVICE)
    model.on("small", triage("DELETE", mark("DELETE", "def fetch(url, timeout=5):")))
    pairs = [("def fetch(url, timeout=5):", "def fetch(url):"), ("get(url, timeout=timeout)", "get(url)")]
    model.on(
        "main", Reply(calls=[("edit_file", {"file_path": "a.py", "old_string": a, "new_string": b}) for a, b in pairs])
    )
    edit(stet, "a.py", "remove the timeout argument")
    assert stet.read("a.py") == SERVICE.replace(", timeout=5", "").replace(", timeout=timeout", "")


def test_a_fragment_is_not_taken_for_what_a_deletion_leaves(stet, model):
    stet.write("song.strudel", QUIET_KICK + HATS)
    model.on("small", triage("DELETE", mark("DELETE", QUIET_KICK)))
    model.on("main", f"```js\n{KICK}```")
    stet.run("edit", "song.strudel", "-m", "remove the gain", "--yes", code=None)
    assert stet.read("song.strudel") in (QUIET_KICK + HATS, KICK + HATS)


@pytest.mark.parametrize("name", ["song.strudel", "empty.strudel", "missing.strudel"])
@pytest.mark.parametrize("form", ["Here it is:\n\n```js\n{}```\n", "```\n{}```"])
def test_a_text_is_written_afresh(stet, model, name, form):
    stet.write("empty.strudel", "")
    model.on("small", triage("NEW"))
    model.on("main", form.format(MELODY))
    assert edit(stet, name, "start over with a melody")["type"] == "NEW"
    assert stet.read(name) == MELODY


def test_a_mark_among_twins_is_placed_by_its_neighbours(stet, model):
    stet.write("song.strudel", KICK + HATS + BASS + HATS + MELODY)
    model.on("small", BASS + "// DELETE THIS: The second hi-hats\n" + HATS + MELODY)
    model.on("main", whole(SONG + MELODY))
    assert edit(stet, "song.strudel", "remove the second hats")["marks"][0]["startLine"] == 4


LINES = [f'$: sound("bd:{number}")\n' for number in range(7)]
GOOD = [mark("MODIFY", line) for line in LINES]


@pytest.mark.parametrize(
    ("request_", "marks", "confidence", "fallback"),
    [
        ("softer", GOOD[:5], 0.7, False),
        ("softer", GOOD, 0.7, False),
        ("softer", [*GOOD, mark("DELETE", LINES[0])], 0.6, True),
        ("make every drum softer", GOOD, 0.9, False),
        ("softer", [mark("MODIFY", LINES[0], "soft"), mark("KEEP", LINES[1], "")], 0.8, False),
        ("softer", [GOOD[0], mark("DELETE", LINES[0])], 0.6, True),
        ("softer", [GOOD[0], mark("MODIFY", "there is no such text")], 0.7, False),
        ("softer", [mark("MODIFY", "sound")], 0, True),
        ("softer", [], 0, True),
    ],
)
def test_confidence(stet, model, request_, marks, confidence, fallback):
    stet.write("song.strudel", "".join(LINES))
    model.on("small", triage("MODIFY", *marks))
    model.on("main", swap(LINES[0], QUIET_KICK))
    done = stet.run("edit", "song.strudel", "-m", request_, "--yes", "--json")
    assert (done.json["confidence"], done.json["usedFallback"]) == (confidence, fallback)
    assert (done.json["marks"] == []) == fallback
    assert ("without the model's marks" in done.err) == fallback


def test_a_threshold_can_be_set_for_one_type(stet, model):
    stet.configure(model.config() | {"annotation": {"thresholds": {"DELETE": 1}}})
    model.on("small", triage("DELETE", mark("DELETE", HATS)))
    model.on("main", swap(HATS, ""))
    assert edit(stet, "song.strudel", "remove the hats")["usedFallback"]


@pytest.mark.parametrize("failure", [Fault(500), "I cannot help.", Reply('{"type": "MOD', stop="truncated")])
def test_a_failed_annotator_stops_the_edit_only_if_a_fence_is_required(stet, model, failure):
    model.on("small", failure)
    model.on("main", swap(KICK, QUIET_KICK))
    assert "--only" in edit(stet, "song.strudel", "lower the kick", "--require-fence", code=3)["error"]["hint"]
    assert not model.requests_to("main")
    result = edit(stet, "song.strudel", "lower the kick")
    assert (result["type"], result["usedFallback"]) == ("MODIFY", True)
    assert stet.read("song.strudel") == QUIET_KICK + HATS + BASS


def test_an_unclear_request_gives_questions_and_is_never_new(stet, model):
    model.on("small", {"actionable": False, "questions": ["Which part?"]}, triage("NEW"))
    result = edit(stet, "song.strudel", "better", code=3)
    assert (result["questions"], result["changeId"], model.requests_to("main")) == (["Which part?"], None, [])
    model.on("main", swap(KICK, QUIET_KICK))
    assert edit(stet, "song.strudel", "the kick", "--continue")["type"] == "MODIFY"
    assert "Which part?" in model.requests_to("main")[0].text


def test_a_question_is_answered_and_writes_nothing(stet, model):
    answer = "It is a sawtooth.\n" + swap(KICK, QUIET_KICK)
    model.on("small", Fault(500))
    model.on("main", answer)
    assert stet.run("edit", "song.strudel", "-m", "what is the bass?", "--yes").out == answer
    result = edit(stet, "song.strudel", "what is the bass?")
    assert (result["type"], result["answer"].strip()) == ("QUESTION", answer.strip())
    assert stet.read("song.strudel") == SONG


def test_annotators_vote(stet, model):
    stet.configure(model.config() | {"annotation": {"ensemble": ["scripted/a", "scripted/b", "scripted/c"]}})
    model.on("a", triage("MODIFY", mark("MODIFY", KICK)))
    model.on("b", triage("MODIFY", mark("MODIFY", KICK), mark("MODIFY", HATS)))
    model.on("c", "// MODIFY THIS: Lower the kick drum\n" + SONG)
    model.on("main", swap(KICK, QUIET_KICK))
    result = edit(stet, "song.strudel", "lower the kick")
    assert ([each["startLine"] for each in result["marks"]], result["confidence"]) == ([1], 0.8)


def test_a_refusal_goes_back_at_most_twice(stet, model):
    stet.write("a.py", SERVICE)
    line = "    return json.loads(body)\n"
    model.on("small", triage("MODIFY", mark("MODIFY", "def parse(body):")))
    model.on("main", swap("    return yaml.read(everything)\n", line))
    assert edit(stet, "a.py", "parse strictly", code=1)["error"]["edits"][0]["code"] == "no_match"
    assert (len(model.requests_to("main")), stet.read("a.py")) == (3, SERVICE)
    model.on(
        "main",
        swap(line, "    return json.loads(body, strict=True\n"),
        swap(line, "    return json.loads(body, strict=True)\n"),
    )
    edit(stet, "a.py", "parse strictly")
    assert "syntax" in model.requests[-1].texts("user")[-1]
    assert "strict=True)" in stet.read("a.py")


def test_failed_section_tools_fall_back_to_a_fenced_whole_document(stet, model):
    stet.write("design.md", DESIGN)
    wrong = tools(tool("update", "### Nothing Like It", find_text="a", replace_text="b"))
    model.on("small", triage("MODIFY", mark("MODIFY", "### API Gateway")))
    rewritten = DESIGN.replace("Envoy", "NGINX").replace("OAuth 2.0", "none")
    model.on("main", wrong, wrong, f"DESIGN_DOC_UPDATE:\n```markdown\n{rewritten}```")
    edit(stet, "design.md", "use NGINX", code=3)
    assert "DESIGN_DOC_UPDATE" in model.requests[-1].texts("user")[-1]
    assert stet.read("design.md") == DESIGN.replace("Envoy", "NGINX")


@pytest.mark.parametrize(
    "reply", ["Sorry, I would rather not.", "", Reply(swap(KICK, ""), stop="truncated"), Fault(401)]
)
def test_no_usable_reply_writes_nothing(stet, model, reply):
    model.on("small", triage("MODIFY", mark("MODIFY", KICK)))
    model.on("main", reply)
    assert edit(stet, "song.strudel", "lower the kick", code=4)["error"]["message"]
    assert stet.read("song.strudel") == SONG


def test_typed_directives_need_no_triage_and_one_that_is_not_done_stays(stet, model):
    undone = "// MODIFY THIS: darker please\n"
    stet.write("song.strudel", "// MODIFY THIS: quieter\n" + KICK + "// DELETE THIS\n" + HATS + undone + BASS)
    model.on("main", swap(KICK, QUIET_KICK))
    edit(stet, "song.strudel", "")
    assert stet.read("song.strudel") == QUIET_KICK + undone + BASS
    assert [request.model for request in model.requests] == ["main"]
    model.on("main", swap(HATS.replace("hh*8", "bd*4")[:-1] + ".gain(0.6)\n", KICK))
    edit(stet, "song.strudel", "", code=1)
    assert stet.read("song.strudel") == QUIET_KICK + undone + BASS


def test_a_typed_delete_calls_no_model(stet, model):
    stet.write("song.strudel", KICK + "// DELETE THIS: not needed\n" + HATS)
    edit(stet, "song.strudel", "")
    assert (stet.read("song.strudel"), model.requests) == (KICK, [])


def test_a_typed_delete_of_a_part_goes_to_the_model(stet, model):
    stet.write("a.py", SERVICE.replace("def fetch", "# DELETE THIS: the timeout argument\ndef fetch"))
    old = "def fetch(url, timeout=5):\n    return get(url, timeout=timeout)\n"
    new = "def fetch(url):\n    return get(url)\n"
    model.on("main", swap(old, new))
    edit(stet, "a.py", "")
    assert stet.read("a.py") == SERVICE.replace(old, new)
    assert "remove the timeout argument" in model.requests[0].text


def test_a_mark_for_one_file_is_not_taken_for_another_whose_name_ends_alike(stet, model):
    stet.write("a.py", SERVICE)
    stet.write("data.py", SERVICE)
    model.on("small", triage("MODIFY", mark("MODIFY", "def parse(body):", file="a.py")))
    model.on("main", swap("def parse(body):\n", "def read(body):\n", "a.py"))
    assert [each["file"] for each in edit(stet, "a.py", "rename parse", "data.py")["marks"]] == ["a.py"]


def test_context_is_shown_and_cannot_be_changed(stet, model):
    stet.write("AGENTS.md", "Prefer small gains.\n")
    stet.write("style.txt", "House music only.\n")
    stet.write("notes.md", "# Kick\n\nThe kick should be quieter than the clap.\n")
    before = stet.tree()
    model.on("small", Fault(500))
    model.on("main", swap(KICK, QUIET_KICK, "song.strudel") + swap("House music only.\n", "Anything.\n", "style.txt"))
    edit(stet, "song.strudel", "make the kick quieter", "--context", "style.txt", code=3)
    assert stet.tree() == before | {"song.strudel": (QUIET_KICK + HATS + BASS).encode()}
    prompt = model.requests_to("main")[0].text
    for expected in [
        "Prefer small gains",
        "House music only",
        "than the clap",
        "`.gain(0.5)` is quieter",
        "4. PRESERVE",
    ]:
        assert expected in prompt


def test_several_files_and_a_new_one(stet, model):
    stet.write("a.py", SERVICE)
    model.on("small", triage("MODIFY", mark("MODIFY", "def fetch(url, timeout=5):", file="a.py")))
    changed = swap("def fetch(url, timeout=5):\n", "def fetch(url, timeout=TIMEOUT):\n", "a.py")
    imported = swap("import json\n", "import json\nfrom conf.times import TIMEOUT\n", "a.py")
    model.on("main", changed + imported + swap("", "TIMEOUT = 5\n", "conf/times.py"))
    edit(stet, "a.py", "move the timeout to its own module", "conf/times.py")
    assert stet.read("conf/times.py") == "TIMEOUT = 5\n"
    assert stet.read("a.py").count("TIMEOUT") == 2


def test_a_mistyped_name_is_not_created(stet, model):
    assert "song.strudel" in edit(stet, "snog.strudel", "make the kick quieter", code=2)["error"]["hint"]
    assert not model.requests


def test_search_proposes_the_file(stet, model):
    stet.write("a.py", SERVICE)
    model.on("small", triage("MODIFY", mark("MODIFY", "def fetch(url, timeout=5):")))
    model.on("main", swap("def fetch(url, timeout=5):\n", "def fetch(url, timeout=9):\n", "a.py"))
    assert "a.py" in stet.run("edit", "-m", "raise the timeout of fetch", "--yes").err
    assert "timeout=9" in stet.read("a.py")


def test_a_secret_is_not_sent_and_its_mask_is_not_written(stet, model):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    stet.write("a.py", f'TOKEN = "{token}"\n')

    def rename(request):
        line = re.search(r'TOKEN = ".*"\n', request.text)[0]
        return swap(line, "API_" + line)

    model.on("small", triage("MODIFY", mark("MODIFY", "TOKEN")))
    model.on("main", swap("TOKEN", 'TOKEN = "STET_SECRET_9_MASKED"\n'), rename)
    edit(stet, "a.py", "rename it to API_TOKEN")
    assert stet.read("a.py") == f'API_TOKEN = "{token}"\n'
    assert all(token not in request.text for request in model.requests)


def test_typing_while_the_model_thinks_is_kept(stet, model):
    gate = threading.Event()
    model.on("small", triage("MODIFY", mark("MODIFY", KICK)))
    model.on("main", Reply(whole(QUIET_KICK + HATS + BASS), gate=gate))
    process = stet.start("edit", "song.strudel", "-m", "lower the kick", "--yes")
    model.wait_for(2)
    stet.write("song.strudel", SONG + MELODY)
    gate.set()
    process.communicate(timeout=30)
    assert stet.read("song.strudel") == QUIET_KICK + HATS + BASS + MELODY


def test_twins_that_swap_while_the_model_thinks_do_not_swap_the_change(stet, model):
    one, two = (f"def {name}(u):\n    a = 1\n    b = 2\n    c = 3\n    return a\n" for name in ("one", "two"))
    stet.write("a.py", f"{one}\n\n{two}")
    gate = threading.Event()
    model.on("main", Reply(swap(one, one.replace("b = 2", "b = 20")), gate=gate))
    model.on("small", triage("MODIFY", mark("MODIFY", "def one(u):")))
    process = stet.start("edit", "a.py", "-m", "raise b in one", "--yes")
    model.wait_for(2)
    stet.write("a.py", f"{two}\n\n{one}")
    gate.set()
    process.communicate(timeout=30)
    assert stet.read("a.py") == f"{two}\n\n{one.replace('b = 2', 'b = 20')}"


def test_stats_compare_the_two_arms(stet, model):
    model.on("small", triage("MODIFY", mark("MODIFY", KICK)))
    model.on("main", whole(QUIET_KICK + BASS))
    stet.run("edit", "song.strudel", "-m", "lower the kick", code=3)
    stet.configure(model.config() | {"annotation": {"sample": 1}})
    stet.run("edit", "song.strudel", "-m", "lower the kick")
    assert len(model.requests_to("small")) == 1
    groups = {group["key"]: group for group in stet.run("stats", "--json").json["groups"]}
    values = {key: measure["value"] for key, measure in groups["edit"]["measures"].items()}
    expected = {
        "annotationsUsed": 1,
        "annotationsSkipped": 1,
        "confidenceAverage": 0.9,
        "fallbackRate": 0,
        "heldBack": 1,
    }
    assert values | expected | {"acceptance": None} == values
    assert [row["measures"]["heldBack"]["value"] for row in groups["edit"]["tables"][0]["rows"]] == [1, 0]
    assert groups["usage"]["measures"]["calls"]["value"] == 3
    assert re.search(r"Mean confidence +0\.90", stet.run("stats").out)
