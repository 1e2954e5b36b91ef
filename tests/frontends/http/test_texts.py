"""Routes over a text that the client sends."""

import threading

from support.scripted_model import Reply, call

DRAFT = "😀 Intro.\r\n\r\nStudies show that it is important to note that this works.\r\n"
SONG = '$: sound("bd*4")\n\n$: sound("hh*8")\n'


def units(text, start, end):
    return text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")


def test_locate_counts_utf16_units(server):
    text = "😀 the end\r\nof 字 the end"
    assert server.post("/api/locate", text=text, quote="the end")["status"] == "ambiguous"
    found = server.post("/api/locate", text=text, quote="the end", leftCtx="of 字 ")
    assert (found["status"], found["start"], found["end"]) == ("exact", 17, 24)
    assert server.post("/api/locate", text=text, quote="nowhere")["start"] is None


def test_a_suggestion_lands_through_its_anchor_after_more_typing(modelled, model):
    model.reply({"suggestions": [{"text": "swift", "category": "clarity", "explanation": "Plainer."}]})
    text = "😀 A quick dog. Then a quick fox."
    offered = modelled.post("/api/suggest", text=text, highlightedText="quick", preferIndex=23)
    assert [each["text"] for each in offered["suggestions"]] == ["swift"]
    assert offered["anchor"]["start"] == 23
    applied = modelled.post("/api/apply", text="New words. " + text, anchor=offered["anchor"], replacement="swift")
    assert applied["text"] == "New words. 😀 A quick dog. Then a swift fox."
    modelled.post("/api/apply", 422, text="All gone.", anchor=offered["anchor"], replacement="swift")
    modelled.post("/api/suggest", 422, text=text, highlightedText="absent")


def test_apply_takes_a_reply_under_any_one_name_and_touches_no_file(stet, server):
    stet.write("a.py", "x = 1\n")
    reply = "a.py\n<<<<<<< SEARCH\nx = 1\n=======\nx = 2\n>>>>>>> REPLACE\n"
    applied = server.post("/api/apply", text="x = 1\r\ny = 3\r\n", reply=reply)
    assert applied["text"] == "x = 2\r\ny = 3\r\n" and "+x = 2" in applied["diff"]
    held = server.post("/api/apply", text="x = 1\ny = 3\n", reply=reply, keep=["1-1"])
    assert held["text"] == "x = 1\ny = 3\n" and len(held["heldBack"]) == 1
    assert server.post("/api/apply", 422, text="z = 9\n", reply=reply)["edits"][0]["code"] == "no_match"
    assert stet.read("a.py") == "x = 1\n"


def test_outline(server):
    blocks = server.post("/api/outline", text="def f():\n    pass\n", language="python")["blocks"]
    assert (blocks[0]["kind"], blocks[0]["title"]) == ("function", "f")


def test_edit_holds_back_what_strays(modelled, model):
    mark = {"directive": "MODIFY", "quote": '$: sound("bd*4")', "reason": "Lower the gain of the kick"}
    model.on("small", {"type": "MODIFY", "marks": [mark]})
    model.on("main", '```\n$: sound("bd*4").gain(0.5)\n\n$: sound("hh*16")\n```')
    edited = modelled.post("/api/edit", userQuery="make the kick quieter", editorState=SONG)
    assert edited["code"] == '$: sound("bd*4").gain(0.5)\n\n$: sound("hh*8")\n'
    assert [len(edited[key]) for key in ("annotations", "heldBack")] == [1, 1]
    assert edited["isActionable"] and not edited["usedFallback"]


def test_edit_asks_when_it_must(modelled, model):
    model.on("small", {"actionable": False, "questions": ["Which pattern?"]})
    edited = modelled.post("/api/edit", userQuery="better", editorState=SONG)
    assert (edited["isActionable"], edited["clarifyingQuestions"], edited["code"]) == (False, ["Which pattern?"], SONG)


def test_edit_without_a_model_says_how_to_set_one(server):
    assert "stet init" in server.post("/api/edit", 501, userQuery="make it groove", editorState=SONG)["hint"]


def analyze(server, text, **more):
    return server.post("/api/gadfly/analyze", noteId="a.md", docVersion=1, plainText=text, **more)


def test_gadfly_review_annotates_then_clears(server):
    known = [action["annotation"] for action in analyze(server, DRAFT)]
    assert known
    for anchor in (each["anchor"] for each in known):
        assert units(DRAFT, anchor["from"], anchor["to"]) == anchor["quote"]
    actions = analyze(server, "😀 Intro.\r\n\r\nThis works.\r\n", known=known)
    assert sorted(action["annotationId"] for action in actions) == sorted(each["id"] for each in known)


CLAIMS = "😀 The lido is free.\n\nIt rained.\n\nWe swam.\n\nWe left.\n\nThe lido lives on its fees.\n"
CONTRADICTION = call("counterpoint_annotate", quote="lives on its fees", relatedQuote="is free", ruleId="contradiction")


def test_gadfly_review_a_known_remark_follows_both_its_ends_and_goes_when_it_is_answered(modelled, model):
    model.reply(CONTRADICTION, call("remarks_keep", numbers=[1]), "NONE")
    [action] = analyze(modelled, CLAIMS, audience="swimmers")
    known = [action["annotation"]]
    assert (action["docVersion"], known[0]["related"]) == (1, {"from": 12, "to": 19, "quote": "is free"})
    assert "swimmers" in model.requests[0].text

    def change(text, **more):
        return analyze(modelled, text, known=known, changedRanges=[{"from": 0, "to": 1}], audience="swimmers", **more)

    assert change(CLAIMS.replace("is free", "is dear"), builtinOnly=True)[0]["type"] == "clear"
    assert change("So. " + CLAIMS)[0]["annotation"]["related"]["from"] == 16
    assert change("Children apart. " + CLAIMS)[0]["type"] == "clear"


def test_gadfly_review_a_later_version_ends_the_wait_of_an_earlier_one(modelled, model):
    gate = threading.Event()
    model.reply(Reply("NONE", gate=gate))

    def begin(version, editor=""):
        note = {"noteId": "a.md", "editorId": editor, "docVersion": version, "plainText": CLAIMS}
        return modelled.begin("POST", "/api/gadfly/analyze", note)

    earlier, elsewhere = begin(4), begin(1, "another")
    model.wait_for(2)
    later = begin(5)
    assert earlier.getresponse().status == 409
    assert begin(3).getresponse().status == 409
    gate.set()
    assert (later.getresponse().status, elsewhere.getresponse().status) == (200, 200)
    assert begin(0).getresponse().status == 200


def test_gadfly_review_sends_the_context_window_when_the_draft_does_not_fit(stet, model, serve):
    stet.configure(model.config(contextWindow=8000))
    model.reply("NONE")
    text = CLAIMS + "\nNothing more was said that day by anyone.\n" * 600 + "\nOwls hunt voles.\n"
    changed = [{"from": 0, "to": 1}]
    server = serve()
    analyze(server, text, changedRanges=changed)
    analyze(
        server, "So. " + text, changedRanges=changed, contextWindow=[{"from": 0, "to": 9, "text": "Owls hunt voles."}]
    )
    assert ["Owls" in request.text for request in model.requests] == [False, True]


def test_gadfly_review_dismissals_and_mutes_hold_on_every_server(serve):
    one, other = serve(), serve()
    flag = analyze(one, DRAFT)[0]["annotation"]

    def shown():
        return flag["id"] in [action["annotation"]["id"] for action in analyze(other, DRAFT)]

    dismissal = f"/api/gadfly/dismissals/{flag['id']}"
    one.put(dismissal, noteId="a.md", ruleId=flag["ruleId"], quote=flag["anchor"]["quote"])
    assert not shown() and len(other.get("/api/gadfly/dismissals")["dismissals"]) == 1
    one.call("DELETE", dismissal)
    assert shown()
    one.put(f"/api/gadfly/rules/{flag['ruleId']}", muted=True)
    assert not shown()
    assert [rule["id"] for rule in other.get("/api/gadfly/rules")["rules"] if rule["muted"]] == [flag["ruleId"]]


def test_a_refusal_offers_readings_and_one_is_applied_by_its_number(server):
    text = "@retry(times=3)\ndef load(path):\n    return read(path)\n"
    sent = {"path": "a.py", "text": text, "reply": "```python\n@cache\ndef load(path):\n    return read(path)\n```\n"}
    readings = server.post("/api/apply", 422, **sent)["edits"][0]["readings"]
    results = {server.post("/api/apply", readings=[one["number"]], **sent)["text"] for one in readings}
    assert results == {text.replace("@retry(times=3)", "@cache"), text.replace("def ", "@cache\ndef ")}
