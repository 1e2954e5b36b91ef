"""Placing, merging, fixing and judging findings."""

import json

import pytest
from support.reviews import (
    BUGGY_LINE,
    CART,
    CHANGED_CART,
    GITHUB_KEY,
    change_cart,
    commit,
    finding,
    opinion,
    places,
    review,
    seat,
)
from support.scripted_model import Fault, Reply

REWORDED = "If item.count is zero, this division raises ZeroDivisionError."
ROUNDING = "Floats lose cents; money needs Decimal."
FIXED_LINE = "        amount += item.price * item.count"


def only_finding(stet, model, said):
    seat(stet, model, ann=opinion(said))
    result = review(stet)
    (found,) = result["findings"] + result["unplaced"]
    return found


@pytest.mark.parametrize(
    ("said", "lines"),
    [
        (finding(lineStart=3, lineEnd=4), (12, 12)),
        (finding("item.price  /  item.count", file="b/cart.py"), (12, 12)),
        (finding("  12 +" + BUGGY_LINE), (12, 12)),
        (finding(f"-        amount += item.price\n+{BUGGY_LINE}\n     return amount"), (12, 13)),
        (finding("Amount += item.price / item.count"), (12, 12)),
        (finding(file=""), (12, 12)),
        (finding("if weight > 20:", lineStart=12), (17, 17)),
        (finding("continue", lineStart=11), (11, 11)),
        (finding("continue", lineStart=10), (None, None)),
        (finding("continue", lineStart=400), (None, None)),
        (finding("amount = compute_everything(cart)", lineStart=12), (None, None)),
        (finding("", lineStart=12), (None, None)),
        (finding(file="../elsewhere.py"), (None, None)),
    ],
)
def test_the_quote_decides_the_place(stet, model, said, lines):
    change_cart(stet)
    found = only_finding(stet, model, said)
    assert (found["lineStart"], found["lineEnd"]) == lines
    assert ("reason" in found) == (lines[0] is None)


def test_a_finding_on_removed_lines_counts_in_the_old_file(stet, model):
    commit(stet, {"cart.py": CART})
    stet.write("cart.py", CART.replace("    if weight > 20:\n        return 15\n", ""))
    found = only_finding(stet, model, finding("if weight > 20:", replacement="pass"))
    assert (found["side"], found["lineStart"], found["replacement"]) == ("old", 17, None)


def test_reviewers_run_at_once(stet, model):
    change_cart(stet)

    def when_all_have_asked(_):
        model.wait_for(3)
        return opinion()

    seat(stet, model, ann=when_all_have_asked, bob=when_all_have_asked, cy=when_all_have_asked)
    assert [each["ok"] for each in review(stet)["reviewers"]] == [True] * 4


@pytest.mark.parametrize(
    "failure",
    [
        Fault(401),
        Fault(500),
        "Looks good to me!",
        "`items = []` is fine by me.",
        {"summary": "fine"},
        {"findings": [{}]},
        Reply('{"findings": [{"description": "x"}', stop="truncated"),
    ],
)
def test_a_failure_never_looks_like_a_clean_review(stet, model, failure):
    change_cart(stet)
    seat(stet, model, ann=failure)
    result = review(stet, code=4)
    assert not result["complete"] and result["unreviewed"] == ["cart.py"] and result["summary"].startswith("Incomplete")


def test_a_failed_reviewer_is_named_in_every_output(stet, model):
    change_cart(stet)
    seat(stet, model, ann=f"Here it is:\n```json\n{json.dumps(opinion(finding()))}\n```", bob=Fault(500))
    outputs = [stet.run("review").out] + [
        stet.run("review", "show", "--format", name).out for name in ("json", "sarif", "rdjsonl")
    ]
    outputs += [path.read_text() for path in (stet.root / "reviews").glob("review-[am]*")]
    assert len(outputs) == 6 and all("Reviewer bob failed" in text and "Division by zero" in text for text in outputs)


def test_builtin_alone_is_no_review_in_ci_unless_asked_for(stet):
    change_cart(stet)
    assert "only the built-in checks" in stet.run("review").err
    assert "ANTHROPIC_API_KEY" in stet.run("review", env={"CI": "true"}, code=4).out
    stet.run("review", "--provider", "builtin", env={"CI": "true"})


def test_builtin_checks(stet):
    conflict = "<" * 7 + " HEAD\nx = 1\n=======\nx = 2\n" + ">" * 7 + " other\n"
    commit(stet, {"broken.py": CART, "old.py": f'key = "{GITHUB_KEY}"\ndef (:\n'})
    stet.write("broken.py", CART.replace("(weight):", "(weight:"))
    stet.write("old.py", f'key = "{GITHUB_KEY}"\ndef (:\nx = 1\n')
    stet.write("conflict.py", conflict)
    stet.write("valid.sh", '[[ $a == @("$1"|--b=c)" $d" ]] && exit\n')
    stet.write("unclosed.sh", "if true; then\n")
    stet.write("lazy.js", "function f() {\n  // ... existing code ...\n}\n")
    stet.write(".env", f"A=1\nTOKEN={GITHUB_KEY}\n")
    stet.write(
        "guide.md", f"Title\n=======\n\n```\n{conflict}// ... existing code ...\n```\n\nAKIA" + "IOSFODNN7EXAMPLE\n"
    )
    found = review(stet, "--fail-on", "critical", code=1)["findings"]
    assert [(each["file"], each["lineStart"]) for each in found] == [
        (".env", 2),
        ("broken.py", 16),
        ("conflict.py", 1),
        ("lazy.js", 2),
        ("unclosed.sh", 1),
    ]


def test_fail_on(stet, model):
    change_cart(stet)
    seat(stet, model, ann=opinion(finding(severity="**High**")))
    stet.run("review", "--fail-on", "critical")
    stet.run("review", "--fail-on", "high", code=1)
    stet.run("review", "--fail-on", "hihg", code=2)


def panel(stet, model, **merge):
    ann = opinion(
        finding(suggestion="Check the count."), finding(description=ROUNDING, severity="low"), summary="Risky."
    )
    bob = opinion(finding("item.price / item.count", description=REWORDED, severity="medium"), finding("return 15"))
    seat(stet, model, {"merge": {"useLLM": False} | merge}, ann=ann, bob=bob)
    return review(stet)


def test_findings_join_when_place_and_text_agree(stet, model):
    change_cart(stet)
    result = panel(stet, model)
    assert [[source["provider"] for source in each["sources"]] for each in result["findings"]] == [
        ["ann", "bob"],
        ["bob"],
        ["ann"],
    ]
    best = result["findings"][0]
    assert best["score"] == pytest.approx(0.4 + 0.3 * (0.75 + 0.5) / 2 + 0.2 * 0.5 + 0.1, abs=0.001)
    assert best["severity"] == "high" and best["sources"][1]["description"] == REWORDED
    assert REWORDED in stet.run("review", "show").out and REWORDED in stet.read(result["reports"][-1])
    for part in ("agree on cart.py:12 (ann, bob)", "high for ann, medium for bob", "Only bob found cart.py:18"):
        assert part in result["summary"]


@pytest.mark.parametrize(
    ("merge", "count"),
    [
        ({"strategy": "simple"}, 4),
        ({"strategy": "consensus"}, 1),
        ({"enabled": False}, 4),
        ({"similarityThreshold": 0.99}, 4),
    ],
)
def test_strategies(stet, model, merge, count):
    change_cart(stet)
    assert len(panel(stet, model, **merge)["findings"]) == count


def test_consensus_does_not_silence_the_only_reviewer_left(stet, model):
    change_cart(stet)
    seat(stet, model, {"merge": {"strategy": "consensus", "useLLM": False}}, ann=opinion(finding()), bob=Fault(500))
    assert len(review(stet)["findings"]) == 1


QUERY = '    rows = db.execute(f"SELECT * FROM users WHERE name = {user_name}")'
NIT = finding(QUERY, severity="low", category="style", description="The query for user_name rows is hard to read.")
INJECTION = finding(QUERY, severity="critical", category="security", description="user_name reaches the query raw.")


def add_query(stet):
    commit(stet)
    stet.write("cart.py", f"def find(db, user_name):\n{QUERY}\n    return rows\n")


@pytest.mark.parametrize(
    "other",
    [
        INJECTION,
        NIT | {"severity": "critical", "description": "The query for user_name rows can read any table."},
        NIT | {"description": "Call user_name just name, as in db.execute for the users rows."},
    ],
)
def test_another_problem_on_the_same_line_is_neither_joined_nor_silenced(stet, model, other):
    add_query(stet)
    seat(stet, model, ann=opinion(NIT), bob=opinion(other))
    result = review(stet)
    assert len(result["findings"]) == 2 and "agree" not in result["summary"]
    (nit,) = [each for each in result["findings"] if each["description"] == NIT["description"]]
    stet.run("review", "feedback", nit["id"], "--reject")
    assert [each["description"] for each in review(stet)["findings"]] == [other["description"]]


@pytest.mark.parametrize(
    ("answer", "count"), [({"same": [1]}, 1), ({"same": []}, 2), ("They might be.", 2), (Fault(500), 2)]
)
def test_the_small_model_settles_a_doubtful_pair_and_the_worse_one_leads(stet, model, answer, count):
    add_query(stet)
    milder = finding(QUERY, severity="medium", description="SQL injection is possible.")
    seat(stet, model, {"merge": {"synthesizeSummary": False}}, ann=opinion(milder), bob=opinion(INJECTION))
    model.on("small", answer)
    found = review(stet)["findings"]
    assert len(found) == count and (found[0]["description"], found[0]["category"]) == (
        INJECTION["description"],
        "security",
    )


def test_the_same_sentence_about_another_name_is_another_finding(stet, model):
    change_cart(stet)
    count, price = (finding(description=f"item.{name} may be None, which raises.") for name in ("count", "price"))
    seat(stet, model, ann=opinion(count, price), bob=opinion(price))
    both, lone = review(stet)["findings"]
    assert [len(each["sources"]) for each in (both, lone)] == [2, 1]
    stet.run("review", "feedback", lone["id"], "--reject")
    assert [each["description"] for each in review(stet)["findings"]] == [price["description"]]
    assert f"as {lone['id']} at cart.py:12" in stet.run("review", "show").out


def test_a_copy_in_another_function_is_neither_fixed_nor_silenced(stet, model):
    change_cart(stet)
    found = only_finding(stet, model, finding(replacement=FIXED_LINE))
    copy = CHANGED_CART[CHANGED_CART.index("def total") : CHANGED_CART.index("\n\ndef shipping")].replace(
        "total", "refund"
    )
    stet.write("cart.py", CART + "\n\n" + copy)
    assert "have changed" in stet.run("review", "fix", found["id"], "--yes", code=1).err
    stet.run("review", "feedback", found["id"], "--reject")
    assert only_finding(stet, model, finding())["id"] != found["id"]


def test_a_fix_does_not_straighten_quotes_that_it_only_copies(stet, model):
    commit(stet)
    stet.write("cart.py", 'text = "it\u2019s\u00a0ok" + count\n')
    found = only_finding(stet, model, finding('"it\'s ok" + count', replacement='"it\'s ok" + str(count)'))
    assert (found["lineStart"], found["replacement"]) == (1, None)


def test_the_small_model_can_keep_a_likely_pair_apart(stet, model):
    change_cart(stet)
    model.on("small", {"same": []})
    assert len(panel(stet, model, useLLM=True, synthesizeSummary=False)["findings"]) == 4


def test_an_old_id_never_acts_on_a_newer_finding(stet, model):
    change_cart(stet)
    old = only_finding(stet, model, finding(replacement=FIXED_LINE))
    other = only_finding(stet, model, finding(description=ROUNDING, replacement="amount += Decimal(item.price)"))
    refixed = only_finding(stet, model, finding(replacement="amount += 0"))
    assert len({old["id"], other["id"], refixed["id"]}) == 3
    assert review(stet, "feedback", old["id"], "--accept")["description"] == old["description"]
    stet.run("review", "fix", old["id"], "--yes")
    assert stet.read("cart.py") == CHANGED_CART.replace(BUGGY_LINE, FIXED_LINE)


def test_the_summary_comes_from_the_small_model_or_else_from_rules(stet, model):
    change_cart(stet)
    model.on("small", "Both fear a zero count.", Fault(500))
    model.on(lambda request: "Pair 1" in request.text, Fault(500))
    assert panel(stet, model, useLLM=True)["summary"].startswith("Both fear a zero count.\n\n3 findings")
    assert "Risky." in model.requests_to("small")[1].text
    assert panel(stet, model, useLLM=True)["summary"].startswith("ann: Risky.\n\n3 findings")


def test_merging_files(stet):
    def said(number, description, **more):
        return {"id": number, "description": description, **more}

    zero = finding()["description"]
    stet.write(
        "a.json",
        json.dumps(
            {
                "provider": "a",
                "findings": [said("x", ROUNDING), said("y", zero), said("z", zero), said("c", "空指针导致程序崩溃")],
            }
        ),
    )
    stet.write(
        "b.json", json.dumps({"provider": "b", "findings": [said(1, REWORDED), said(2, "这里的空指针会让程序崩溃")]})
    )
    merged = review(stet, "merge", "a.json", "b.json")["findings"]
    assert sorted(sorted(source["id"] for source in each["sources"]) for each in merged) == [
        ["1", "y", "z"],
        ["2", "c"],
        ["x"],
    ]
    assert [each["score"] for each in merged] == [0.65, 0.65, 0.45]
    stet.write("b.json", f"Here is my review:\n\n```json\n{stet.read('b.json')}\n```\n")
    assert review(stet, "merge", "a.json", "b.json")["findings"] == merged
    stet.write("c.json", '{"findings": [{"id": 1}]}')
    assert "c.json: finding 1 has no `description`" in stet.run("review", "merge", "a.json", "c.json", code=2).err


def test_a_rejected_finding_stays_quiet_and_lowers_its_reviewer(stet, model):
    change_cart(stet)
    first = only_finding(stet, model, finding())
    for _ in range(2):
        stet.run("review", "feedback", first["id"], "--reject")
    assert review(stet, "show")["findings"][0]["verdict"] == "rejected"

    stet.write("cart.py", "# A new first line.\n" + CHANGED_CART)
    model.on("ann", opinion(finding("item.count", description=REWORDED), finding(description=ROUNDING)))
    later = review(stet)
    (other,) = later["findings"]
    assert later["quieted"] == 1 and other["description"] == ROUNDING and other["id"] != first["id"]
    assert first["score"] - other["score"] == pytest.approx(0.2 * (1 / 2 - 1 / 3), abs=0.001)

    stet.run("review", "feedback", first["id"][:5], "--accept")
    assert len(review(stet)["findings"]) == 2
    (group,) = [each for each in stet.run("stats", "--json").json["groups"] if each["key"] == "review"]
    assert [group["measures"][key]["value"] for key in ("reviews", "verdicts", "accepted")] == [3, 1, 1]
    assert group["tables"][0]["rows"][0]["measures"]["precision"]["value"] == pytest.approx(2 / 3)
    stet.run("review", "feedback", "ffffffff", "--accept", code=2)
    stet.run("review", "feedback", first["id"], code=2)


def test_a_builtin_review_does_not_make_unpriced_ones_look_free(stet, model):
    change_cart(stet)
    only_finding(stet, model, finding())
    review(stet, "--provider", "builtin")
    (group,) = [each for each in stet.run("stats", "--json").json["groups"] if each["key"] == "review"]
    assert [group["measures"][key]["value"] for key in ("reviews", "cost")] == [2, None]


def test_clones_of_one_project_share_reviews(stet, model, tmp_path):
    change_cart(stet)
    stet.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    only_finding(stet, model, finding())
    stet.git("clone", "-q", ".", str(tmp_path / "clone"))
    assert review(stet, "list", cwd=tmp_path / "clone")["reviews"] == []
    stet.git("-C", str(tmp_path / "clone"), "remote", "set-url", "origin", "https://me:word@example.com/acme/shop")
    assert places(review(stet, "show", cwd=tmp_path / "clone")["findings"]) == [("cart.py", 12, 12)]


def test_a_fix_previews_follows_its_line_and_can_be_undone(stet, model):
    change_cart(stet)
    found = only_finding(stet, model, finding(replacement=FIXED_LINE))
    moved = CHANGED_CART.replace("    return amount", "    log(amount)\n    return amount").replace(
        "import", "\n\nimport"
    )
    stet.write("cart.py", moved)
    assert "+" + FIXED_LINE in stet.run("review", "fix", found["id"]).out and stet.read("cart.py") == moved
    stet.run("review", "fix", found["id"], "--yes")
    assert stet.read("cart.py") == moved.replace(BUGGY_LINE, FIXED_LINE)
    assert "have changed" in stet.run("review", "fix", found["id"], "--yes", code=1).err
    stet.run("undo")
    assert stet.read("cart.py") == moved


GUARDED = "        if item.count:\n    " + BUGGY_LINE


@pytest.mark.parametrize(
    ("quote", "replacement", "result"),
    [
        ("/ item.count", "* item.count", FIXED_LINE),
        (BUGGY_LINE.strip(), FIXED_LINE + "\n", FIXED_LINE),
        (BUGGY_LINE, GUARDED, GUARDED),
        (BUGGY_LINE.strip(), GUARDED.strip(), GUARDED),
        (BUGGY_LINE.strip(), "if item.count:\n    " + BUGGY_LINE.strip(), GUARDED),
        (BUGGY_LINE.strip(), "assert item.count\n" + BUGGY_LINE.strip(), "        assert item.count\n" + BUGGY_LINE),
        (BUGGY_LINE, "", None),
        (BUGGY_LINE, BUGGY_LINE, None),
        (BUGGY_LINE, "        # ... existing code ...\n" + FIXED_LINE, None),
        (BUGGY_LINE, "  12 +" + FIXED_LINE, None),
        (BUGGY_LINE, "    amount += 1", None),
        (BUGGY_LINE.replace("amount", "Amount"), FIXED_LINE, None),
        ("item.price / item.count", FIXED_LINE.strip(), None),
        ("amount += item.price / item.count\nreturn amount", "amount += 1\nreturn amount", None),
    ],
)
def test_a_replacement_is_fitted_to_its_lines_or_dropped(stet, model, quote, replacement, result):
    change_cart(stet)
    found = only_finding(stet, model, finding(quote, replacement=replacement))
    assert found["lineStart"] == 12
    stet.run("review", "fix", found["id"], "--yes", code=0 if result else 1)
    stet.run("review", "fix", found["id"], "--yes", code=1)
    assert stet.read("cart.py") == CHANGED_CART.replace(BUGGY_LINE, result or BUGGY_LINE)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        "import math\n\n\n",
        "        if item.free:\n            continue\n",
        "    if weight > 20:\n        return 15\n",
        "    return amount\n",
        "    return 5\n",
        CART[CART.index("\n\ndef shipping") :],
    ],
)
def test_a_fix_may_restore_or_delete_lines(stet, model, lines, ending):
    whole, short = (text.replace("\n", ending) for text in (CART, CART.replace(lines, "")))
    commit(stet, {"cart.py": whole})
    stet.write("cart.py", short)
    lost = only_finding(stet, model, finding(lines, fix="restore"))
    assert "+ │ " + lines.strip("\n").split("\n")[0] in stet.run("review", "show").out
    stet.run("review", "fix", lost["id"], "--yes")
    stet.run("review", "fix", lost["id"], "--yes", code=1)
    assert stet.read("cart.py") == whole and review(stet, "show")["findings"][0]["applied"]

    commit(stet, {"cart.py": short})
    stet.write("cart.py", whole)
    extra = only_finding(stet, model, finding(lines, fix="delete"))
    stet.run("review", "fix", extra["id"], "--yes")
    stet.run("review", "fix", extra["id"], "--yes", code=1)
    assert stet.read("cart.py") == CART.replace(lines.strip("\n") + "\n", "").replace("\n", ending)


SHOP = """\
class Shop:
    def open(self):
        self.lock()

        self.light()

    @cached
    def stock(self):
        return 1

    def close(self):
        return 2
"""


@pytest.mark.parametrize(
    "lines", ["        self.light()\n", "    @cached\n", "    @cached\n    def stock(self):\n        return 1\n\n"]
)
def test_a_fix_restores_lines_between_methods(stet, model, lines):
    commit(stet, {"cart.py": SHOP})
    stet.write("cart.py", SHOP.replace(lines, ""))
    stet.run("review", "fix", only_finding(stet, model, finding(lines, fix="restore"))["id"], "--yes")
    assert stet.read("cart.py") == SHOP


@pytest.mark.parametrize(
    "said",
    [
        finding("/ item.count", fix="delete"),
        finding("amount += item.cost / item.count", fix="delete"),
        finding(fix="restore"),
        finding(fix="none", replacement=FIXED_LINE),
        finding("        if item.free:\n            continue\n        amount += item.price\n", fix="restore"),
    ],
)
def test_an_unclear_deletion_or_restoration_is_no_fix(stet, model, said):
    change_cart(stet)
    assert only_finding(stet, model, said)["replacement"] is None


def test_a_fix_never_moves_on_to_a_twin(stet, model):
    commit(stet)
    body = "    a = 1\n    b = 2\n    return a / b\n\n\n"
    stet.write("cart.py", f"def one():\n{body}def two():\n{body}")
    found = only_finding(stet, model, finding("return a / b", lineStart=10, replacement="return a * b"))
    stet.run("review", "fix", found["id"], "--yes")
    stet.run("review", "fix", found["id"], "--yes", code=1)
    assert stet.read("cart.py") == f"def one():\n{body}def two():\n{body.replace('/', '*')}"


def test_a_fix_that_breaks_the_syntax_or_a_kept_block_is_not_written(stet, model):
    change_cart(stet)
    stet.run("review", "fix", only_finding(stet, model, finding(replacement="amount += (1"))["id"], "--yes", code=1)
    found = only_finding(stet, model, finding(replacement=FIXED_LINE))
    kept = stet.write("cart.py", CHANGED_CART.replace("def total", "# KEEP AS-IS\ndef total")).read_text()
    stet.run("review", "fix", found["id"], "--yes", code=3)
    assert stet.read("cart.py") == kept
    stet.write("cart.py", CHANGED_CART)
    stet.run("lock", "cart.py:total")
    stet.run("review", "fix", found["id"], "--yes", code=3)
    assert stet.read("cart.py") == CHANGED_CART


@pytest.mark.parametrize(
    ("mask", "written"), [("STET_SECRET_1_MASKED", True), ("STET_SECRET_9_MASKED", False), ("stet_secret_1", False)]
)
def test_a_mask_is_never_written(stet, model, mask, written):
    commit(stet)
    line = 'connect(password="tr0ub4dor&3", verify=False)\n'
    stet.write("cart.py", line)
    found = only_finding(
        stet, model, finding('"STET_SECRET_1_MASKED", verify=False', replacement=f'"{mask}", verify=True')
    )
    assert found["lineStart"] == 1 and "tr0ub4dor" not in json.dumps(found)
    stet.run("review", "fix", found["id"], "--yes", code=0 if written else 1)
    assert stet.read("cart.py") == (line.replace("False", "True") if written else line)
