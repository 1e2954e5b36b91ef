"""The calls that a release is recorded with. Add to them for a new release: older recordings keep their own copy."""

import json
import re

from compatibility.replay import files_as_text, leaves
from support.editing import mark, triage
from support.github import NUMBER
from support.replies import begin_patch, search_replace
from support.reviews import BUGGY_LINE, CART, CHANGED_CART, finding, opinion

DESIGN = "# Design\n\n## Cache\n\nEntries live one hour.\n\n## Queue\n\nJobs retry twice at the café.\n"
CACHE_EDIT = search_replace("", "Entries live one hour.\n", "Entries live one day.\n")
QUEUE_EDIT = search_replace("", "Jobs retry twice at the café.\n", "Jobs retry forever at the café.\n")
DRAFT = (
    "Studies show that it is important to note that this works.\n\nWe came in order to see the very old pool.\n\n"
    "The mayor opened it in May. Crime fell that summer, so pools stop crime.\n\n"
    "Nobody asked the swimmers. The council met on Monday. The budget was late.\n"
)
ENCODINGS = {
    "utf8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf16le": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "utf16be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "cp1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}
FIX = "        amount += item.price"
FINDINGS = [
    finding(replacement=FIX, suggestion="Do not divide."),
    finding("import math", severity="low", category="style", description="The import of math is unused."),
    finding("    if weight > 20:", severity="medium", category="design", description="A threshold has no name."),
    finding("        if item.free:", severity="critical", category="security", description="Anyone may set free."),
    finding("no such line anywhere", severity="low", category="testing", description="Nothing tests refunds."),
]
PATCH = "--- /dev/null\n+++ b/cart.py\n@@ -0,0 +1,19 @@\n" + "".join(f"+{line}\n" for line in CHANGED_CART.splitlines())
CRITIQUE = {
    "explanation": "The conclusion is universal, but the evidence is one case.",
    "rule": "Match the claim to the evidence",
    "question": "What else changed that summer?",
}
FLAGS = [
    ("pools stop crime", "logic", "high"),
    ("The mayor", "clarity", "low"),
    ("Nobody asked", "evidence", "medium"),
    ("The council met", "structure", "low"),
    ("was late", "tone", "medium"),
]
SUGGESTIONS = {"suggestions": [{"text": "sixty minutes", "category": "clarity", "explanation": "More exact."}]}


class Author:
    """Makes calls and writes them down, with references in place of the ids that earlier ones gave."""

    def __init__(self, caller):
        self.caller, self.calls, self.ids = caller, [], {}

    def make(self, call, status=None):
        text = json.dumps(call)
        for value, reference in self.ids.items():
            text = text.replace(value, reference)
        self.calls.append(json.loads(text))
        answer = self.caller.make(self.calls[-1])
        assert answer.get("status") == status, (call, answer)
        for path, value in leaves(answer):
            if re.search(r"(\.id|Id|_id|revision)$", path) and re.search(r"[0-9a-f]{6}", str(value)):
                self.ids.setdefault(value, f"{{{{answer {len(self.calls) - 1} {path}}}}}")
        return answer.get("body")

    def cli(self, *arguments, status=0, as_json=True, **more):
        return self.make({"cli": [*map(str, arguments), *["--json"] * as_json], **more}, status)

    def http(self, route, body=None, status=200, **more):
        return self.make({"http": route, **({} if body is None else {"body": body}), **more}, status)

    def mcp(self, tool, status="ok", **arguments):
        return self.make({"mcp": tool, "arguments": arguments}, status)

    def write(self, files):
        self.make({"write": files_as_text({k: v.encode() if isinstance(v, str) else v for k, v in files.items()})})

    def git(self, *arguments):
        self.make({"git": arguments})

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")

    def script(self, **replies):
        """One reply for each model's name."""

        def as_reply(reply):
            return reply if isinstance(reply, str) or "fault" in reply else {"text": reply}

        self.make({"script": [{"model": name, "replies": [as_reply(reply)]} for name, reply in replies.items()]})

    def script_edit(self, reply=CACHE_EDIT + QUEUE_EDIT):
        self.script(small=triage("MODIFY", mark("MODIFY", "## Cache", "Change the lifetime of entries")), main=reply)

    def script_review(self):
        self.script(main=opinion(*FINDINGS, summary="One bug."), other=opinion(finding(severity="medium")))

    def script_critic(self):
        calls = [
            ["writing_annotate", CRITIQUE | {"quote": quote, "category": category, "severity": severity}]
            for quote, category, severity in FLAGS
        ]
        turn = {"contains": "pools stop crime", "replies": [{"calls": calls}, "Done."]}
        self.make({"script": [turn, {"replies": ["Done."]}]})


def every_kind_of_change(author, folder):
    """Writes files, and gives a reply that changes one in each encoding, and creates, deletes and renames others."""
    author.write(
        {f"{folder}/{name}.txt": encode("Café\nold\n") for name, encode in ENCODINGS.items()}
        | {f"{folder}/doomed.txt": "Goodbye\n", f"{folder}/moving.txt": ENCODINGS["cp1252"]("Café\nold\n")}
    )
    return begin_patch(
        *(f"*** Update File: {folder}/{name}.txt\n@@\n Café\n-old\n+nouveauté\n" for name in ENCODINGS),
        f"*** Add File: {folder}/new/born.txt\n+Hello\n",
        f"*** Delete File: {folder}/doomed.txt\n",
        f"*** Update File: {folder}/moving.txt\n*** Move to: {folder}/moved.txt\n@@\n Café\n-old\n+moved\n",
    )


def use_commands(author):
    cli = author.cli
    cli("apply", "-", stdin=every_kind_of_change(author, "applied"))
    cli("undo")
    cli("redo")
    cli("log", "-n", 5)
    cli("undo", "nothing", status=2)
    cli("apply", "-", "--file", "design.md", "--only", "Cache", stdin=CACHE_EDIT + QUEUE_EDIT, status=3)
    cli("apply", "--last", "--held-back")
    cli("apply", "-", "--file", "design.md", stdin=CACHE_EDIT, status=1)
    author.write({"design.md": DESIGN})
    cli("apply", "-", "--file", "design.md", "--dry-run", "--no-check", "--root", ".", stdin=CACHE_EDIT)
    cli("outline", "design.md", "--all")
    cli("outline", "-", "--language", "python", stdin=CART)
    cli("locate", "design.md", "--quote", "one  hour", "--prefix", "live ", "--suffix", ".", "--near", 30)
    cli("locate", "cart.py", "--quote", "continue", status=1)
    cli("locate", "design.md", "--batch", "-", stdin='{"quote": "one hour"}\n{"quote": "zebra"}\n')
    cli("search", "entries", "-n", 3, "--in", "*.md", "--by", "keywords")

    author.script_edit()
    cli("edit", "design.md", "-m", "keep entries for a day", "--dry-run", "--context", "cart.py", status=3)
    cli("edit", "design.md", "-m", "keep entries for a day", "-y", "--keep", "Queue", status=3)
    author.script(small=triage("QUESTION"), main="A day.")
    cli("edit", "-c", "-m", "How long do entries live?")
    author.script(small={"actionable": False, "questions": ["Which part?"]})
    cli("edit", "design.md", "-m", "better", "-y", status=3)
    author.script(main={"fault": {"status": 401}})
    cli("edit", "design.md", "-m", "shorten the queue", "-y", "--no-marks", status=4)
    author.write({"design.md": DESIGN})
    author.script(main=SUGGESTIONS, small=SUGGESTIONS)
    cli("suggest", "design.md", "--quote", "one hour", "-m", "exact")
    cli("suggest", "design.md", "--quote", "one hour", "--pick", 1, "--dry-run")
    cli("eval", "--limit", 1, "--provider", "builtin")

    author.script_critic()
    flag = cli("gadfly", "draft.md", "--density", 9)["annotations"][0]
    for form in ("sarif", "rdjsonl"):
        cli("gadfly", "draft.md", "--provider", "builtin", "--format", form, as_json=False)
    cli("gadfly", "dismiss", flag["id"])
    cli("gadfly", "dismissed")
    cli("gadfly", "restore", flag["id"])
    cli("gadfly", "mute", "tone")
    cli("gadfly", "rules")
    cli("gadfly", "unmute", "tone")
    cli("gadfly", "vet", "-", stdin=json.dumps(CRITIQUE | {"context": DRAFT, "quote": "pools stop crime"}))

    author.script_review()
    cli("review", "--plan-only")
    cli("review", "--prompts")
    review = cli("review", "--instructions", "Look at sums", "--fail-on", "high", status=1)
    bug = next(each["id"] for each in review["findings"] if each["quote"].strip() == BUGGY_LINE.strip())
    cli("review", "list")
    cli("review", "show", review["id"])
    for form in ("sarif", "rdjsonl"):
        cli("review", "show", "--format", form, as_json=False)
    cli("review", "feedback", bug, "--accept")
    cli("review", "fix", bug, "--dry-run")
    cli("review", "diff", "-", "--no-reports", stdin=PATCH)
    author.git("checkout", "-qb", "feature")
    author.git("add", "cart.py")
    cli("review", "staged", "--no-reports")
    author.git("commit", "-qm", "Divide")
    cli("review", "branch", "main", "--no-reports")
    cli("review", "pr", NUMBER, "--post", "--no-reports")
    author.write({"ann.json": json.dumps({"provider": "ann", "findings": [finding(lineStart=12, lineEnd=12)]})})
    cli("review", "merge", "ann.json")
    author.script(main=opinion(finding()), other={"fault": {"status": 500}})
    cli("review", "branch", "main", "--no-reports")

    author.script(main="OK", small="OK", other="OK")
    cli("doctor")
    cli("stats")
    cli("store", "copy", "{{postgres}}")
    cli("completions", "bash")
    cli("manual")


def use_routes(author):
    http = author.http
    for path in ("/healthz", "/metrics", "/api/status", "/api/files"):
        http(f"GET {path}")
    context = {"leftCtx": "live ", "rightCtx": ".", "preferIndex": 30}
    http("POST /api/locate", {"text": DESIGN, "quote": "one hour", **context})
    http("POST /api/locate", {"text": DESIGN, "quote": "zebra"})
    http("POST /api/locate", {"text": DESIGN}, 400)
    http("POST /api/outline", {"text": CART, "language": "python"})
    http("POST /api/apply", {"text": DESIGN, "path": "a.md", "reply": CACHE_EDIT + QUEUE_EDIT, "only": ["Cache"]})
    http("POST /api/apply", {"text": DESIGN, "anchor": {"quote": "one hour", **context}, "replacement": "a day"})
    http("POST /api/apply", {"text": "Entries live one year or so.\n", "reply": CACHE_EDIT}, 422)
    author.script(main=SUGGESTIONS, small=SUGGESTIONS)
    http("POST /api/suggest", {"text": DESIGN, "highlightedText": "one hour", "message": "exact", **context})

    author.script_edit()
    turns = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hello"}]
    asked = {"userQuery": "keep entries for a day", "editorState": DESIGN, "language": "markdown", "messages": turns}
    http("POST /api/edit", asked)
    http("POST /api/edit", asked, stream=True)
    session = http("POST /api/sessions", {"design_doc": DESIGN})["session_id"]
    http("POST /api/chat", {"session_id": session, "message": "keep entries for a day", "node_id": "Cache"})
    http(f"GET /api/sessions/{session}")
    http(f"POST /api/sessions/{session}/undo")

    http("POST /api/files", {"path": "served.md", "text": DESIGN})
    revision = http("GET /api/file?path=served.md")["revision"]
    http("GET /api/file/revision?path=served.md")
    author.write({"served.md": DESIGN + "\nTyped elsewhere.\n"})
    saved = {"path": "served.md", "text": DESIGN.replace("Design", "Plan"), "revision": revision}
    http("PUT /api/file", saved, 409)
    http("PUT /api/file", saved | {"base": DESIGN})
    plan = http("POST /api/plans", {"path": "served.md", "message": "keep entries for a day", "messages": turns})
    http(f"POST /api/plans/{plan['id']}/generate", {"marks": [{"directive": "modify", "block": "Queue"}]})
    proposal = http(f"POST /api/plans/{plan['id']}/generate")["proposal"]
    change = http(f"POST /api/proposals/{proposal['id']}/commit", {"accepted": [0]})["changeId"]
    http("GET /api/history")
    http(f"POST /api/history/{change}/undo")
    http(f"POST /api/history/{change}/redo")
    script_options(author)
    http("POST /api/plans", {"path": "design.md", "message": "make it longer"})

    note = {"noteId": "a.md", "docVersion": 1, "builtinOnly": True}
    flag = http("POST /api/gadfly/analyze", note | {"plainText": DRAFT})[0]["annotation"]
    known = {"plainText": "This works.\n", "known": [flag], "changedRanges": [{"from": 0, "to": 11}]}
    http("POST /api/gadfly/analyze", note | known)
    dismissal = {"noteId": "a.md", "ruleId": flag["ruleId"], "quote": flag["anchor"]["quote"]}
    http(f"PUT /api/gadfly/dismissals/{flag['id']}", dismissal)
    http("GET /api/gadfly/dismissals")
    http(f"DELETE /api/gadfly/dismissals/{flag['id']}")
    http(f"PUT /api/gadfly/rules/{flag['ruleId']}", {"muted": True})
    http("GET /api/gadfly/rules")

    author.script_review()
    review = http("POST /api/reviews", {"target": "branch", "base": "main", "instructions": "Look at sums"})
    bug = next(each["id"] for each in review["findings"] if each["quote"].strip() == BUGGY_LINE.strip())
    http("GET /api/reviews")
    http(f"GET /api/reviews/{review['id']}")
    http(f"PUT /api/findings/{bug}/verdict", {"verdict": "accepted"})
    http(f"POST /api/findings/{bug}/fix")
    http("GET /api/stats")


def use_tools(author):
    mcp = author.mcp
    author.write({"tool.md": DESIGN})
    mcp("outline", path="tool.md", all=True)
    mcp("read", path="tool.md", block="Cache")
    mcp("read", path="tool.md", startLine=1, endLine=3)
    mcp("locate", path="tool.md", quote="one hour", prefix="live ", suffix=".", near=30)
    mcp("search", query="entries", limit=2, **{"in": ["*.md"]})
    mcp("apply", path="tool.md", reply=CACHE_EDIT, only=["Cache"], keep=["Queue"], dryRun=True, check=True)
    mcp("edit_file", "error", path="tool.md", edits=[{"oldText": "zebra", "newText": "horse"}])
    mcp("edit_file", path="tool.md", edits=[{"oldText": "one hour", "newText": "one day"}])
    mcp("undo", changeId=author.cli("log")["changes"][0]["id"])
    for action, header, fields in [
        ("update", "Cache", {"find_text": "hour", "replace_text": "week"}),
        ("replace", "Cache", {"content": "Entries live one month."}),
        ("append", "Cache", {"content": "They are small."}),
        ("add", "Store", {"content": "It is shared.", "insert_after": "Cache"}),
        ("move", "Store", {"insert_after": "Queue"}),
        ("rename", "Store", {"new_header": "Disk"}),
        ("delete", "Disk", {}),
    ]:
        mcp("edit_section", path="tool.md", action=f"{action}_section", section_header=header, **fields)
    mcp("review", base="main", instructions="Look at sums")
    author.script_critic()
    mcp("gadfly", path="draft.md")


def script_options(author):
    options = [mark("MODIFY", "## Cache", "Option 1: Keep entries"), mark("MODIFY", "## Queue", "Option 2: Retry more")]
    author.script(small=triage("MODIFY", *options))


def begin(author):
    author.git("init", "-q")
    author.commit({"design.md": DESIGN, "draft.md": DRAFT, "cart.py": CART})
    author.write({"cart.py": CHANGED_CART})


def use_everything(author):
    begin(author)
    use_commands(author)
    use_routes(author)
    use_tools(author)
    author.cli("init")


def fill_store(author):
    """Leaves every kind of record, and gives the ids that `question_store` asks about."""
    cli, http = author.cli, author.http
    begin(author)
    author.script_review()
    review = cli("review", "diff", "-", "--no-reports", stdin=PATCH)
    by_category = {each["category"]: each["id"] for each in review["findings"]}
    cli("review", "feedback", by_category["bug"], "--accept")
    cli("review", "feedback", by_category["style"], "--reject")
    author.script(main=opinion(FINDINGS[0]), other={"fault": {"status": 429}})
    kept = {"reviews": [review["id"], cli("review", "--no-reports")["id"]], "bug": by_category["bug"]}
    kept["fix"] = http(f"POST /api/findings/{kept['bug']}/fix")["id"]

    author.script_critic()
    kept["shown"] = cli("gadfly", "draft.md")["annotations"][-1]["id"]
    author.write({"notes.md": DRAFT})
    flags = cli("gadfly", "notes.md", "--provider", "builtin")["annotations"]
    cli("gadfly", "dismiss", flags[0]["id"])
    cli("gadfly", "mute", flags[1]["ruleId"])
    kept |= {"dismissed": flags[0]["id"], "muted": flags[1]["ruleId"]}
    cli("search", "swimmers")

    kept["done"] = cli("apply", "-", stdin=every_kind_of_change(author, "done"))["changeId"]
    kept["undone"] = cli("apply", "-", stdin=every_kind_of_change(author, "undone"))["changeId"]
    cli("undo")

    author.script_edit()
    kept["session"] = http("POST /api/sessions", {"design_doc": DESIGN})["session_id"]
    http("POST /api/chat", {"session_id": kept["session"], "message": "keep entries till tomorrow", "node_id": "Cache"})
    author.write({"talk.md": DESIGN, "worded.md": DESIGN})
    cli("edit", "talk.md", "-m", "keep entries till sunrise", "-y", status=3)
    author.script(main=SUGGESTIONS, small=SUGGESTIONS)
    cli("suggest", "worded.md", "--quote", "one hour")

    kept["plans"] = {}  # With what the model must hear of each.
    turns = [{"role": "user", "content": "Remember the heron"}, {"role": "assistant", "content": "I will"}]
    types = [("MODIFY", "MODIFY"), ("DELETE", "DELETE"), ("ADD", "ADD"), ("NEW", "REWRITE"), ("ADD", "MODIFY")]
    for (name, encode), (kind, directive) in zip(ENCODINGS.items(), types, strict=True):
        author.write({f"plans/{name}.md": encode(DESIGN)})
        author.script(small=triage(kind, mark(directive, "## Cache", "See to the lifetime of entries")))
        asked = {"path": f"plans/{name}.md", "message": "see to the entries", "messages": turns}
        plan = http("POST /api/plans", asked)
        kept["plans"][plan["id"]] = f"- {directive}"
    author.write({"plans/user.md": DESIGN, "plans/typed.md": DESIGN.replace("## Q", "<!-- MODIFY THIS: x -->\n## Q")})
    author.script_edit()
    for asked in ({"path": "plans/user.md", "only": ["Queue"], "keep": ["Cache"]}, {"path": "plans/typed.md"}):
        plan = http("POST /api/plans", asked | {"message": "retry more", "messages": turns})
        kept["plans"][plan["id"]] = "the heron"
    author.write({"plans/empty.md": ""})
    author.script(small=triage("NEW"))
    kept["new"] = http("POST /api/plans", {"path": "plans/empty.md", "message": "write a design"})["id"]
    author.script(small=triage("QUESTION"))
    kept["question"] = http("POST /api/plans", {"path": "design.md", "message": "How long do entries live?"})["id"]
    script_options(author)
    kept["options"] = http("POST /api/plans", {"path": "design.md", "message": "make it longer"})["id"]

    def propose(path, reply):
        author.script_edit(reply)
        plan = http("POST /api/plans", {"path": path, "message": "keep entries for a day"})
        return http(f"POST /api/plans/{plan['id']}/generate")["proposal"]

    author.write({"pending.md": DESIGN, "overtaken.md": DESIGN})
    kept["proposal"] = propose("pending.md", every_kind_of_change(author, "pending"))
    kept["overtaken"] = propose("overtaken.md", CACHE_EDIT + QUEUE_EDIT)["id"]

    author.write({"fenced.md": DESIGN})
    reply = every_kind_of_change(author, "previewed") + "\nfenced.md" + CACHE_EDIT + "\nfenced.md" + QUEUE_EDIT
    cli("apply", "-", "--dry-run", "--file", "fenced.md", "--keep", "Queue", stdin=reply, status=3)
    return kept


def question_store(author, kept):
    """`only` is a pattern for the paths that depend on the store, where the rest of an answer does not."""
    cli, http = author.cli, author.http
    cli("stats")
    cli("log")
    http("GET /api/history")
    cli("apply", "--last", status=3)
    cli("apply", "--last", "--held-back")
    cli("undo", kept["done"])
    cli("redo", kept["undone"])

    cli("review", "list")
    for review in kept["reviews"]:
        cli("review", "show", review)
        http(f"GET /api/reviews/{review}")
    cli("review", "fix", kept["bug"], "--dry-run")
    author.script_review()
    cli("review", "diff", "-", "--no-reports", stdin=PATCH, only=r"quieted|findings\.\d+\.verdict")
    http(f"POST /api/proposals/{kept['fix']}/commit")

    cli("gadfly", "dismissed")
    flags = r"annotations\.\d+\.(ruleId|anchor\.quote)"
    cli("gadfly", "notes.md", "--provider", "builtin", only=flags)
    cli("gadfly", "dismiss", kept["shown"])
    cli("gadfly", "restore", kept["dismissed"])
    cli("gadfly", "unmute", kept["muted"])
    cli("gadfly", "dismissed")
    cli("gadfly", "notes.md", "--provider", "builtin", only=flags)
    cli("gadfly", "mute", kept["muted"])
    author.script_critic()
    cli("gadfly", "draft.md", only=r"annotations\.\d+\.(category|severity|source|question|anchor\.quote)")
    cli("search", "swimmers", "--in", "draft.md", only=r"hits\.0\.(file|text)")

    http(f"GET /api/sessions/{kept['session']}")
    http(f"POST /api/sessions/{kept['session']}/undo")
    cli("suggest", "worded.md", "--quote", "one hour", "--pick", 1)
    author.script(small=triage("MODIFY", mark("MODIFY", "## Queue", "Retry for longer")), main=QUEUE_EDIT)
    cli("edit", "--continue", "-m", "now retry forever", "-y", heard="till sunrise", only=r"\.diff")

    changes = list(range(len(kept["proposal"]["changes"])))
    http(f"POST /api/proposals/{kept['proposal']['id']}/commit", {"accepted": changes})
    author.write({"overtaken.md": DESIGN + "\nTyped since.\n"})
    http(f"POST /api/proposals/{kept['overtaken']}/commit")
    author.script(main=CACHE_EDIT + QUEUE_EDIT)
    but_usage = r"^body\.(?!usage)"
    for plan, words in kept["plans"].items():
        proposal = http(f"POST /api/plans/{plan}/generate", heard=words, only=but_usage)["proposal"]
        http(f"POST /api/proposals/{proposal['id']}/commit", {"accepted": list(range(len(proposal["changes"])))})
    http(f"POST /api/plans/{kept['options']}/generate", {"option": 1}, only=but_usage)
    author.script(main=f"plans/empty.md\n```\n{DESIGN}```\n")
    http(f"POST /api/plans/{kept['new']}/generate", only=but_usage)
    author.script(main="One hour.", small="One hour.")
    http(f"POST /api/plans/{kept['question']}/generate", only=but_usage)
