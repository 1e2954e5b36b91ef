"""A second review of a branch, and what rejections teach."""

import pytest
from support.reviews import (
    BUGGY_LINE,
    CART,
    CHANGED_CART,
    GITHUB_KEY,
    change_cart,
    commit,
    finding,
    is_check,
    opinion,
    places,
    prompt,
    review,
    seat,
    verdict,
)
from support.scripted_model import Fault

SENT_BUG = "+" + BUGGY_LINE
TAX = "def tax(amount):\n    return amount * 20\n"
TAX_BUG = finding("amount * 20", file="tax.py", description="The rate is a hundred times too high.", severity="low")


def branch(stet, *arguments, **options):
    return review(stet, "branch", "main", *arguments, **options)


def statuses(result):
    return {
        each["description"][:8]: each["status"] for key in ("findings", "unplaced", "resolved") for each in result[key]
    }


def sent(model):
    text = "\n".join(request.text for request in model.requests if not is_check(request))
    model.requests.clear()
    return text


@pytest.fixture
def first(stet, model):
    """The first review of a branch, with one finding. Later replies have none."""
    commit(stet, {"cart.py": CART, "notes.txt": "One.\n"})
    stet.git("checkout", "-qb", "feature")
    commit(stet, {"cart.py": CHANGED_CART})
    seat(stet, model, ann=opinion(finding(replacement="amount += item.price")))
    result = branch(stet)
    assert SENT_BUG in sent(model) and statuses(result) == {"Division": "new"}
    model.on("ann", opinion())
    return result


def test_only_what_is_new_is_sent_and_open_findings_still_count(stet, model, first):
    commit(stet, {"tax.py": TAX, "cart.py": "# Moved down.\n" + CHANGED_CART})
    model.on("ann", opinion(TAX_BUG))
    second = branch(stet, "--fail-on", "high", code=1)
    text = sent(model)
    assert "+def tax" in text and SENT_BUG not in text and first["findings"][0]["id"] in text
    assert statuses(second) == {"Division": "open", "The rate": "new"}
    assert (
        places(second["findings"])[0] == ("cart.py", 13, 13)
        and second["findings"][0]["id"] == first["findings"][0]["id"]
    )
    assert (second["since"], second["branch"], second["paths"]) == (first["head"], "feature", ["cart.py", "tax.py"])

    assert set(statuses(branch(stet, "--fail-on", "high", code=1)).values()) == {"open"} and not model.requests

    stet.run("review", "fix", first["findings"][0]["id"], "--yes")
    commit(stet)
    model.on("ann", opinion())
    third = branch(stet, "--fail-on", "high")
    assert statuses(third) == {"Division": "resolved", "The rate": "open"}
    assert "0 new, 1 still open, 1 resolved" in third["summary"]
    assert statuses(branch(stet)) == {"The rate": "open"}


def test_a_fix_elsewhere_resolves_a_finding_if_a_reviewer_says_so(stet, model, first):
    model.on("ann", opinion() | {"resolved": [first["findings"][0]["id"]]})
    assert statuses(branch(stet, "--full")) == {"Division": "open"}
    commit(stet, {"cart.py": CHANGED_CART.replace("if item.free", "if item.free or not item.count")})
    assert statuses(branch(stet)) == {"Division": "resolved"}


def test_a_finding_whose_line_is_rewritten_stays_open_if_it_is_made_again(stet, model, first):
    commit(stet, {"cart.py": CHANGED_CART.replace("item.price /", "item.cost /")})
    model.on("ann", opinion(finding("item.cost / item.count")))
    result = branch(stet)
    assert statuses(result) == {"Division": "open"} and not result["resolved"]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"cart.py": CHANGED_CART.replace(BUGGY_LINE, BUGGY_LINE + "  # Each.")}, ("cart.py", 12, 12)),
        ({"cart.py": CHANGED_CART.replace(BUGGY_LINE, "        if item:\n    " + BUGGY_LINE)}, ("cart.py", 13, 13)),
        ({"cart.py": "from sums import *\n", "sums.py": "# Sums.\n" + CHANGED_CART}, ("sums.py", 13, 13)),
    ],
)
def test_a_finding_follows_lines_that_are_only_moved(stet, first, files, place):
    commit(stet, files)
    assert places(branch(stet, "--fail-on", "high", code=1)["findings"]) == [place]


def test_a_milder_repeat_leaves_an_open_finding_as_it_was(stet, model, first):
    commit(stet, {"tax.py": TAX})
    model.on("ann", opinion(finding(severity="low", description="When item.count is zero the division fails.")))
    (found,) = branch(stet)["findings"]
    assert (found["id"], found["severity"], len(found["sources"])) == (first["findings"][0]["id"], "high", 2)


def test_silence_resolves_no_finding_that_has_no_lines_of_its_own(stet, model, first):
    cut = CHANGED_CART.replace("    if weight > 20:\n        return 15\n", "")
    commit(stet, {"cart.py": cut})
    removed = finding("if weight > 20:\n        return 15", fix="restore", description="Shipping is too cheap.")
    model.on("ann", opinion(removed, finding("not there", description="Unplaced remark.")))
    branch(stet)
    commit(stet, {"cart.py": cut.replace("return 5", "return 6")})
    model.on("ann", opinion())
    assert statuses(branch(stet)) == {"Division": "open", "Shipping": "open", "Unplaced": "open"}


def test_a_finding_is_not_resolved_while_its_reviewer_is_down(stet, model, first):
    commit(stet, {"cart.py": CHANGED_CART.replace("item.price /", "item.cost /")})
    seat(stet, model, ann=Fault(500), bob=opinion())
    assert statuses(branch(stet, "--fail-on", "high", code=1)) == {"Division": "open"}


def test_nothing_is_resolved_by_a_review_that_failed(stet, model, first):
    commit(stet, {"cart.py": CHANGED_CART.replace("item.price /", "item.cost /"), "tax.py": TAX})
    model.on("ann", Fault(500))
    result = branch(stet, code=4)
    assert statuses(result) == {"Division": "open"} and "not been reviewed" in result["unplaced"][0]["reason"]
    model.on("ann", opinion())
    retried = branch(stet)
    assert retried["since"] == "" and statuses(retried) == {"Division": "resolved"}


@pytest.mark.parametrize(
    ("arguments", "config"),
    [
        (["--instructions", "Mind the cents."], {}),
        (["--full"], {}),
        (["--samples", 2], {}),
        (["--context", "notes.txt"], {}),
        ([], {"templates": {"review/language.python": "Mind the types."}}),
        ([], "another reviewer"),
    ],
)
def test_another_setup_sends_everything_again(stet, model, first, arguments, config):
    commit(stet, {"tax.py": TAX})
    if config == "another reviewer":
        seat(stet, model, ann=opinion(), bob=opinion())
    else:
        seat(stet, model, config, ann=opinion())
    result = branch(stet, *arguments)
    assert SENT_BUG in sent(model) and result["since"] == "" and statuses(result) == {"Division": "open"}


def test_after_a_rebase_the_work_of_others_is_not_sent(stet, model, first):
    stet.git("checkout", "-q", "main")
    commit(stet, {"notes.txt": "Their line.\n"})
    stet.git("checkout", "-q", "feature")
    stet.git("rebase", "-q", "main")
    stet.git("mv", "cart.py", "basket.py")
    commit(stet, {"tax.py": TAX})
    result = branch(stet)
    text = sent(model)
    assert "+def tax" in text and "Their line" not in text and SENT_BUG not in text
    assert places(result["findings"]) == [("basket.py", 12, 12)]


def test_a_line_that_only_the_base_has_changed_resolves_nothing(stet, model, first):
    model.on("ann", opinion(finding("One.", file="notes.txt", description="Outdated by the change.")))
    branch(stet, "--full")
    stet.git("checkout", "-q", "main")
    commit(stet, {"notes.txt": "Uno.\n"})
    stet.git("checkout", "-q", "feature")
    stet.git("merge", "-q", "main")
    assert statuses(branch(stet))["Outdated"] == "open"


def test_other_branches_and_a_name_used_again_start_afresh(stet, model, first):
    stet.git("checkout", "-qb", "other", "main")
    commit(stet, {"tax.py": TAX})
    assert statuses(branch(stet)) == {}
    stet.git("checkout", "-qB", "feature")
    assert statuses(branch(stet)) == {}


def test_a_line_that_the_branch_added_and_then_removed_can_be_restored(stet, model, first):
    guard = "        assert item.count\n"
    guarded = CHANGED_CART.replace("        if item.free", guard + "        if item.free")
    commit(stet, {"cart.py": guarded})
    branch(stet)
    commit(stet, {"cart.py": CHANGED_CART})
    model.on("ann", opinion(finding(guard, description="The guard is gone.", fix="restore")))
    (lost,) = [each for each in branch(stet)["findings"] if each["status"] == "new"]
    stet.run("review", "fix", lost["id"], "--yes")
    assert stet.read("cart.py") == guarded


def test_a_refuted_finding_stands_again_when_its_evidence_goes(stet, model, first):
    commit(stet, {"tax.py": TAX, "till.py": "pay(tax(amount) / 100)\n"})
    model.on("ann", opinion(TAX_BUG))
    model.on(is_check, verdict("refuted", ("till.py", "tax(amount) / 100")))
    assert len(branch(stet)["refuted"]) == 1 and len(branch(stet)["refuted"]) == 1
    commit(stet, {"till.py": "pay(tax(amount))\n"})
    model.on("ann", opinion())
    assert statuses(branch(stet))["The rate"] == "open"


def test_a_rejection_closes_an_open_finding_until_it_is_taken_back(stet, first):
    stet.run("review", "feedback", first["findings"][0]["id"], "--reject")
    result = branch(stet, "--fail-on", "low")
    assert statuses(result) == {} and result["quieted"] == 1
    stet.run("review", "feedback", first["findings"][0]["id"], "--clear")
    assert statuses(branch(stet)) == {"Division": "open"}


def test_built_in_checks_read_all_of_the_branch(stet, first):
    commit(stet, {"key.py": f'KEY = "{GITHUB_KEY}"\n'})
    assert [statuses(branch(stet))["This lin"] for _ in range(2)] == ["new", "open"]
    commit(stet, {"key.py": "KEY = read_key()\n"})
    assert statuses(branch(stet))["This lin"] == "resolved"


def test_reasons_reach_the_reviewers_of_changes_that_they_bear_on(stet, model):
    change_cart(stet)
    seat(stet, model, ann=opinion(finding()))
    found = review(stet)["findings"][0]["id"]
    assert "only a rejection" in stet.run("review", "feedback", found, "--accept", "--why", "x", code=2).err
    stet.run("review", "feedback", found, "--reject", "--why", f"load_items drops empty ones. {GITHUB_KEY}")
    (lesson,) = review(stet, "learned")["learned"]
    assert (
        lesson["why"] == "load_items drops empty ones. [secret]" and lesson["why"] in stet.run("review", "learned").out
    )
    assert lesson["why"] in prompt(stet)

    commit(stet)
    stet.write("tax.py", "RATE = 20\n")
    assert "drops empty" not in prompt(stet)
    stet.write("tax.py", "goods = load_items()\n")
    seat(stet, model, {"templates": {"review/review": "Review this."}}, ann=opinion())
    assert "drops empty" in prompt(stet)

    stet.run("review", "learned", "--remove", found[:4])
    assert "drops empty" not in prompt(stet) and review(stet, "learned")["learned"] == []
    assert review(stet, "show")["findings"][0]["verdict"] == "rejected"
    stet.run("review", "learned", "--remove", found, code=2)


def test_templates_by_language(stet, model):
    change_cart(stet)
    seat(stet, model, ann=opinion())
    assert "In Python" in prompt(stet) and "In Go" not in prompt(stet)
    stet.write("a.go", "package a\n")
    assert "In Python" in prompt(stet) and "In Go" in prompt(stet)
    seat(
        stet, model, {"templates": {"review/review.python": "Pythonic?", "review/review.go": "Gopher?"}}, ann=opinion()
    )
    assert "Pythonic?" in prompt(stet) and "Gopher?" not in prompt(stet)


@pytest.mark.parametrize("api", ["anthropic", "openai-chat", "gemini", "ollama"])
def test_what_is_the_same_across_calls_is_the_system_prompt(stet, model, api):
    change_cart(stet, {"AGENTS.md": "Count in cents.\n"})
    stet.configure(model.config(api))
    model.reply(opinion())
    review(stet)
    commit(stet)
    stet.write("auth.go", "package auth\n")
    review(stet)
    one, other = (request.texts("system") for request in model.requests)
    assert one == other and "Count in cents." in one[0]
