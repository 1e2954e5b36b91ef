"""Work that spans requests: stored documents, plans, proposals and reviews. Any server can take the next step."""

import sqlite3
import threading

import pytest
from support.scripted_model import Reply

DESIGN = "# Design\n\n## Cache\n\nEntries live one hour.\n\n## Queue\n\nJobs retry twice.\n"
CACHE_MARK = {"directive": "MODIFY", "quote": "## Cache", "reason": "Change the lifetime of entries"}


def replacing(*pairs, file=""):
    return "".join(f"{file}\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n" for old, new in pairs)


CACHE_EDIT = ("Entries live one hour.", "Entries live one day.")
QUEUE_EDIT = ("Jobs retry twice.", "Jobs retry forever.")


@pytest.fixture
def plan(stet, model, modelled):
    stet.write("design.md", DESIGN)
    model.on("small", {"type": "MODIFY", "marks": [CACHE_MARK]})
    model.on("main", replacing(CACHE_EDIT, QUEUE_EDIT))
    return modelled.post("/api/plans", path="design.md", message="keep entries for a day")


def generate(server, plan, **verdict):
    return server.post(f"/api/plans/{plan['id']}/generate", **verdict)["proposal"]


def commit(server, proposal, status=200, **body):
    return server.post(f"/api/proposals/{proposal['id']}/commit", status, **body)


def test_an_edit_from_plan_to_redo_across_two_servers(stet, modelled, serve, plan):
    other = serve()
    assert [mark["target"] for mark in plan["marks"]] == ["Cache"]
    proposal = generate(other, plan)
    changes = [(change["section"], change["heldBack"]) for change in proposal["changes"]]
    assert changes == [("Design > Cache", False), ("Design > Queue", True)]
    added = next(line for line in proposal["changes"][0]["hunks"][0]["lines"] if line["kind"] == "added")
    assert [added["text"][word["from"] : word["to"]] for word in added["words"]] == ["day"]
    assert stet.read("design.md") == DESIGN

    change = commit(modelled, proposal)["changeId"]
    assert stet.read("design.md") == DESIGN.replace(*CACHE_EDIT)
    commit(other, proposal, 404)
    assert other.post(f"/api/history/{change}/undo")["undone"]
    assert stet.read("design.md") == DESIGN
    modelled.post(f"/api/history/{change}/redo")
    assert [entry["summary"] for entry in other.get("/api/history")["changes"]] == ["keep entries for a day"]
    assert other.get("/api/stats")["groups"][0]["key"] == "edit"


def test_the_user_decides_the_marks_and_the_changes(stet, modelled, plan):
    proposal = generate(modelled, plan, marks=[{"directive": "MODIFY", "block": "Queue"}])
    assert [change["heldBack"] for change in proposal["changes"]] == [True, False]
    assert "`accepted`" in commit(modelled, proposal, 400, accepted=[2])["message"]
    commit(modelled, proposal, accepted=[0])
    assert stet.read("design.md") == DESIGN.replace(*CACHE_EDIT)


def test_a_lock_holds_whether_it_came_before_the_proposal_or_after(stet, modelled, plan):
    proposal = generate(modelled, plan)
    stet.run("lock", "design.md:Cache")
    assert commit(modelled, proposal)["changeId"] is None
    assert "locked by .stetlocks:1" in generate(modelled, plan)["changes"][0]["reason"]
    assert stet.read("design.md") == DESIGN


def test_rejecting_everything_writes_nothing(stet, modelled, plan):
    assert commit(modelled, generate(modelled, plan), accepted=[])["changeId"] is None
    assert stet.read("design.md") == DESIGN


def test_typing_between_generate_and_commit_is_kept(stet, modelled, plan):
    proposal = generate(modelled, plan)
    stet.write("design.md", DESIGN + "\nA new line.\n")
    assert commit(modelled, proposal)["changeId"]
    assert stet.read("design.md") == DESIGN.replace(*CACHE_EDIT) + "\nA new line.\n"


def test_typing_over_the_same_words_stops_the_commit(stet, modelled, plan):
    proposal = generate(modelled, plan)
    typed = DESIGN.replace(CACHE_EDIT[0], "Nothing is cached.")
    stet.write("design.md", typed)
    commit(modelled, proposal, 422)
    assert stet.read("design.md") == typed


def test_a_model_cannot_show_or_change_a_hidden_file(stet, model, modelled, plan):
    stet.write(".notes", "open line\nprivate line\n")
    for old in ("open line", "open lines"):
        model.on("main", replacing((old, "changed"), file=".notes"))
        answer = modelled.send("POST", f"/api/plans/{plan['id']}/generate")
        assert answer.status == 422 and "private" not in answer.text


def test_look_ups_do_not_read_a_hidden_file(stet, model, modelled):
    stet.write("design.md", DESIGN)
    stet.write(".notes.md", "private line\n")
    for name, last in [("small", {"type": "QUESTION"}), ("main", "No idea.")]:
        model.on(name, Reply(calls=[("read", {"path": ".notes.md"}), ("references", {"name": "line"})]), last)
    plan = modelled.post("/api/plans", path="", message="what is in @.notes.md or design.md?")
    assert modelled.post(f"/api/plans/{plan['id']}/generate")["answer"] == "No idea."
    assert len(model.requests) == 4 and not any("private" in request.text for request in model.requests)


def test_a_plan_finds_its_files_and_generate_says_what_is_left(stet, model, modelled):
    stet.write("lib/a.py", "def load_all():\n    return 1\n")
    stet.write("b.py", "from lib.a import load_all\n")
    model.on("small", {"type": "MODIFY", "marks": []})
    model.on("main", replacing(("def load_all():", "def fetch():"), file="lib/a.py"), "QUESTION: Which one?")
    assert modelled.post("/api/plans", message="rename load_all to fetch")["files"] == ["lib/a.py", "b.py"]
    plan = modelled.post("/api/plans", paths=["lib"], message="rename load_all to fetch")
    assert "b.py:1" in modelled.post(f"/api/plans/{plan['id']}/generate")["unfinished"][0]
    assert modelled.post(f"/api/plans/{plan['id']}/generate")["questions"] == ["Which one?"]


def test_a_plan_belongs_to_its_folder_and_expires(stet, modelled, serve, plan):
    stet.write("other/design.md", DESIGN)
    serve("other").post(f"/api/plans/{plan['id']}/generate", 404)
    with sqlite3.connect(stet.state / "records.db") as records:
        records.execute("UPDATE stet_records SET created_us = 1")
        records.commit()
        modelled.post(f"/api/plans/{plan['id']}/generate", 404)
        modelled.post("/api/plans", path="design.md", message="keep entries for a day")
        assert records.execute("SELECT count(*) FROM stet_records WHERE kind = 'pending_plan'").fetchone() == (1,)


def test_two_chats_at_once_lose_no_update_and_outlast_the_servers(model, modelled, serve):
    gate = threading.Event()
    model.on("small", {"type": "MODIFY", "marks": []})
    for word, edit in [("tomorrow", CACHE_EDIT), ("endlessly", QUEUE_EDIT)]:
        model.on(lambda it, word=word: it.model == "main" and word in it.text, Reply(replacing(edit), gate=gate))
    other = serve()
    session = modelled.post("/api/sessions", design_doc=DESIGN)["session_id"]
    chats = [
        server.begin("POST", "/api/chat", {"session_id": session, "message": message, "node_id": block})
        for server, message, block in [(modelled, "expire tomorrow", "Cache"), (other, "retry endlessly", "Queue")]
    ]
    model.wait_for(lambda: len(model.requests_to("main")) == 2)
    gate.set()
    assert [chat.getresponse().status for chat in chats] == [200, 200]
    assert (modelled.stop(), other.stop()) == (0, 0)

    restarted = serve()
    stored = restarted.get(f"/api/sessions/{session}")
    assert stored["design_doc"] == DESIGN.replace(*CACHE_EDIT).replace(*QUEUE_EDIT)
    assert len(stored["history"]) == 2
    restarted.post(f"/api/sessions/{session}/undo")
    assert restarted.post(f"/api/sessions/{session}/undo")["design_doc"] == DESIGN
    assert restarted.post("/api/chat", session_id=session, message="expire tomorrow")["design_doc_updated"]
    restarted.get("/api/sessions/unknown", 404)


def test_a_stored_document_is_deleted(modelled):
    gone, other = (modelled.post("/api/sessions", design_doc=DESIGN)["session_id"] for _ in range(2))
    assert modelled.call("DELETE", f"/api/sessions/{gone}") == {"session_id": gone}
    modelled.get(f"/api/sessions/{gone}", 404)
    modelled.call("DELETE", f"/api/sessions/{gone}", status=404)
    assert modelled.get(f"/api/sessions/{other}")["design_doc"] == DESIGN


def test_a_review_with_a_verdict_and_a_fix(stet, model, modelled):
    stet.git("init")
    stet.write("mean.py", "def mean(xs):\n    return sum(xs) / len(xs)\n")
    stet.git("add", ".")
    stet.git("commit", "-m", "Start")
    stet.write("mean.py", "def mean(xs):\n    return sum(xs) // len(xs)\n")
    stet.write(".notes", "a line\n")
    stet.write(".env", "A=private\n")
    found = {"file": "mean.py", "quote": "sum(xs) // len(xs)", "severity": "high", "category": "bug"}
    found |= {"description": "Floor division drops the fraction.", "replacement": "sum(xs) / len(xs)"}
    model.reply({"summary": "One bug.", "findings": [found]})

    review = modelled.post("/api/reviews")
    assert [file["file"] for file in review["files"]] == [".notes", "mean.py"]
    assert "// len(xs)" in modelled.get(f"/api/reviews/{review['id']}/file?path=mean.py")["text"]
    modelled.call("GET", f"/api/reviews/{review['id']}/file?path=.env", None, 404)
    assert [each["id"] for each in modelled.get("/api/reviews")["reviews"]] == [review["id"]]
    finding = review["findings"][0]["id"]
    modelled.put(f"/api/findings/{finding}/verdict", verdict="accepted")
    assert modelled.get(f"/api/reviews/{review['id']}")["findings"][0]["verdict"] == "accepted"
    commit(modelled, modelled.post(f"/api/findings/{finding}/fix"))
    assert stet.read("mean.py") == "def mean(xs):\n    return sum(xs) / len(xs)\n"
    assert modelled.get(f"/api/reviews/{review['id']}")["findings"][0]["applied"]

    stet.write("mean.py", "def mean(xs):\n    return sum(xs) // len(xs)\n")
    modelled.put(f"/api/findings/{finding}/verdict", verdict="rejected", why="Whole numbers only.")
    assert [each["why"] for each in modelled.get("/api/learned")["learned"]] == ["Whole numbers only."]
    again = modelled.post("/api/reviews", samples=2, verify=False)
    assert [each["id"] for each in again["rejected"]] == [finding] and len(again["reviewers"]) == 3
    modelled.call("DELETE", f"/api/learned/{finding}")
    assert modelled.get("/api/learned")["learned"] == []


def test_a_base_or_a_diff_implies_the_target_of_a_review(stet, server):
    stet.git("init")
    stet.git("commit", "--allow-empty", "-m", "Start")
    stet.git("checkout", "-b", "work")
    stet.write("a.py", "def broken(:\n")
    stet.git("add", ".")
    stet.git("commit", "-m", "Break")
    diff = stet.git("diff", "main")
    assert server.post("/api/reviews", base="main")["title"] == "changes since main"
    assert server.post("/api/reviews", diff=diff)["title"] == "a patch"
    stet.write(".notes", "first\nprivate\n")
    patch = server.post("/api/reviews", diff="--- a/.notes\n+++ b/.notes\n@@ -1 +1 @@\n-first\n+second\n")
    server.call("GET", f"/api/reviews/{patch['id']}/file?path=.notes", None, 404)
    run = server.put("/api/review-runs/mine", base="main")
    assert run["reviewId"] and server.put("/api/review-runs/mine", base="main") == run
    assert "`target`" in server.call("POST", "/api/reviews", {"base": "main", "diff": diff}, 400)["message"]
