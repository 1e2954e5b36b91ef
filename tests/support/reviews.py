"""A small repository with a change to review, and reviewers' replies."""

CART = '''\
import math


def total(items):
    """The price of all items."""
    amount = 0
    for item in items:
        if item.hidden:
            continue
        if item.free:
            continue
        amount += item.price
    return amount


def shipping(weight):
    if weight > 20:
        return 15
    return 5
'''
BUGGY_LINE = "        amount += item.price / item.count"
CHANGED_CART = CART.replace("        amount += item.price", BUGGY_LINE)
# In two halves, so that no scanner takes this file for a leak.
GITHUB_KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def commit(stet, files=None):
    if not (stet.root / ".git").exists():
        stet.git("init", "-q")
    for name, content in (files or {}).items():
        stet.write(name, content)
    stet.git("add", "-A")
    stet.git("commit", "-q", "--allow-empty", "-m", "Work")


def change_cart(stet, others=None):
    """Commits cart.py, and leaves a bug on its line 12 uncommitted."""
    commit(stet, {"cart.py": CART} | (others or {}))
    stet.write("cart.py", CHANGED_CART)


def finding(quote=BUGGY_LINE, **fields):
    usual = {"file": "cart.py", "severity": "high", "category": "bug"}
    return usual | {"quote": quote, "description": "Division by zero when item.count is 0."} | fields


def opinion(*findings, summary=""):
    return {"summary": summary, "findings": list(findings)}


def verdict(word, *evidence, number=1, reason="The code shows it."):
    """The second pass's answer for one finding. Each piece of evidence is a file and a quote."""
    quotes = [{"file": file, "quote": quote} for file, quote in evidence]
    return {"verdicts": [{"finding": number, "verdict": word, "reason": reason, "evidence": quotes}]}


def is_check(request):
    return "## The findings to check" in request.text


def seat(stet, model, config=None, **replies):
    """Configures one reviewer for each name, whose model has that name too, and scripts its reply."""
    providers = {name: model.provider(model=name) for name in replies}
    stet.configure({"providers": providers, "merge": {"useLLM": False}} | (config or {}))
    for name, reply in replies.items():
        model.on(name, reply)


def review(stet, *arguments, **options):
    return stet.run("review", *arguments, "--json", **options).json


def places(findings):
    return [(each["file"], each["lineStart"], each["lineEnd"]) for each in findings]


def prompt(stet, *arguments):
    """All that the first reviewer would be sent."""
    return "\n".join(each["prompt"] for each in review(stet, *arguments, "--plan-only")["reviewers"][0]["requests"])
