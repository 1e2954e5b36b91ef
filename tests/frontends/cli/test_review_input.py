"""What `stet review` reads, skips and sends."""

import os
import re
import subprocess

import pytest
from support.reviews import (
    CART,
    CHANGED_CART,
    GITHUB_KEY,
    change_cart,
    commit,
    finding,
    opinion,
    places,
    prompt,
    review,
    seat,
)
from support.scripted_model import Fault, Reply


@pytest.fixture(autouse=True)
def one_reviewer(stet, model):
    seat(stet, model, ann=opinion())


def planned(stet, *arguments):
    return review(stet, *arguments, "--plan-only")


def context(stet, *arguments):
    return {each["file"]: each["role"] for each in planned(stet, *arguments)["context"]}


def test_each_target_takes_its_own_changes(stet):
    commit(stet, {"a.txt": "a\n"})
    stet.git("checkout", "-qb", "feature")
    commit(stet, {"committed.txt": "c\n"})
    stet.git("checkout", "-q", "main")
    commit(stet, {"later-on-main.txt": "m\n"})
    stet.git("checkout", "-q", "feature")
    stet.write("staged.txt", "s\n")
    stet.git("add", "staged.txt")
    stet.write("untracked.txt", "u\n")
    os.utime(stet.root / "a.txt", (1, 1))
    assert planned(stet, "branch", "main")["files"] == ["committed.txt"]
    assert planned(stet, "staged")["files"] == ["staged.txt"]
    assert planned(stet)["files"] == ["staged.txt", "untracked.txt"]


def test_staged_findings_count_lines_in_the_index(stet, model):
    change_cart(stet)
    stet.git("add", "-A")
    stet.write("cart.py", "# more\n" * 5 + CHANGED_CART)
    model.on("ann", opinion(finding()))
    assert places(review(stet, "staged")["findings"]) == [("cart.py", 12, 12)]


def test_a_repository_without_commits_and_one_without_changes(stet, model):
    stet.git("init", "-q")
    stet.write("a.py", "x = 1\n")
    assert planned(stet)["files"] == ["a.py"]
    commit(stet)
    assert "nothing to review" in stet.run("review").out
    assert not model.requests and not (stet.root / "reviews").exists()


@pytest.mark.parametrize("name", ["with space.py", "é字.py", 'q"uote.py', "tab\there.py", "b/a b/c.py", "-dash.py"])
def test_odd_paths(stet, model, name):
    commit(stet, {name: CART})
    stet.write(name, CHANGED_CART)
    model.on("ann", opinion(finding(file=name, replacement="        amount += 1")))
    (found,) = review(stet)["findings"]
    assert (found["file"], found["lineStart"]) == (name, 12)
    stet.run("review", "fix", found["id"], "--yes")
    assert stet.read(name) == CART.replace("item.price", "1")


def test_renames_modes_links_binaries_and_submodules(stet):
    commit(stet, {"old.py": CART, "run.sh": "ls\n", "link": "text\n", "gone.txt": "bye\n", "logo.png": b"\x89PNG\0\1"})
    stet.git("mv", "old.py", "new.py")
    stet.write("new.py", CHANGED_CART)
    stet.write("logo.png", b"\x89PNG\0\2")
    (stet.root / "run.sh").chmod(0o755)
    (stet.root / "gone.txt").unlink()
    (stet.root / "link").unlink()
    (stet.root / "link").symlink_to("new.py")
    stet.git("add", "-A")
    stet.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    assert planned(stet, "staged")["skipped"] == [
        {"file": "logo.png", "reason": "binary"},
        {"file": "vendor", "reason": "submodule"},
    ]
    text = prompt(stet, "staged")
    for heading in ["new.py (renamed from old.py)", "mode 100644 to 100755", "link (added, a symbolic link)", "-bye"]:
        assert heading in text


def test_git_settings_change_nothing(stet):
    change_cart(stet, {".gitattributes": "*.py diff=loud\n"})
    plain = prompt(stet)
    settings = {
        "diff.external": "true",
        "diff.noprefix": "true",
        "diff.context": "0",
        "color.ui": "always",
        "diff.suppressBlankEmpty": "true",
        "diff.loud.textconv": "rev",
        "diff.renames": "false",
    }
    for setting in settings.items():
        stet.git("config", *setting)
    stet.env["GIT_DIFF_OPTS"] = "-u0"
    assert prompt(stet) == plain


def test_attributes_cannot_hide_a_change(stet):
    change_cart(stet)
    stet.write(".gitattributes", "*.py -diff linguist-generated\n")
    assert "+        amount += item.price / item.count" in prompt(stet)


@pytest.mark.parametrize(("encoding", "ending"), [("utf-16", "\r\n"), ("cp1252", "\n"), ("utf-8-sig", "\r\n")])
def test_files_as_people_save_them(stet, model, encoding, ending):
    def saved(text):
        return text.replace("item.free", "item.café").replace("\n", ending).encode(encoding)

    commit(stet, {"cart.py": saved(CART)})
    stet.write("cart.py", saved(CHANGED_CART))
    quote = "        amount += item.price / item.count\n    return amount"
    model.on("ann", opinion(finding(quote, replacement="        amount += item.price\n    return amount")))
    (found,) = review(stet)["findings"]
    assert "item.café" in model.requests[0].text and (found["lineStart"], found["lineEnd"]) == (12, 13)
    stet.run("review", "fix", found["id"], "--yes")
    assert stet.tree()["cart.py"] == saved(CART)


def test_errors_name_the_way_out(stet, tmp_path):
    assert "not in a git repository" in stet.run("review", code=2).err
    assert "not a unified diff" in stet.run("review", "diff", "-", stdin="hello\n", code=2).err
    assert "line 5" in stet.run("review", "diff", "-", stdin="--- a\n+++ a\n@@ -1,2 +1,2 @@\n x\n", code=2).err
    commit(stet, {"a.txt": "a\n"})
    assert "Did you mean main?" in stet.run("review", "branch", "mian", code=2).err
    assert "nope.md" in stet.run("review", "--context", "nope.md", code=2).err
    stet.git("checkout", "-qb", "feature")
    commit(stet, {"b.txt": "b\n"})
    stet.git("clone", "-q", "--depth=1", "--no-single-branch", stet.root.as_uri(), str(tmp_path / "shallow"))
    assert "fetch --unshallow" in stet.run("review", "branch", "origin/main", cwd=tmp_path / "shallow", code=2).err


@pytest.mark.parametrize("on_disk", [CART, CHANGED_CART, None])
def test_a_patch_needs_no_repository(stet, model, tmp_path, on_disk):
    for side, text in (("old", CART), ("new", CHANGED_CART)):
        (tmp_path / side).mkdir()
        (tmp_path / side / "cart.py").write_text(text)
    patch = subprocess.run(["diff", "-ru", "old", "new"], cwd=tmp_path, capture_output=True).stdout
    if on_disk:
        stet.write("cart.py", on_disk)
    model.on("ann", opinion(finding()))
    assert places(review(stet, "diff", "-", stdin=patch.replace(b"\n", b"\r\n"))["findings"]) == [("cart.py", 12, 12)]
    assert ("def total" in model.requests[0].text) == bool(on_disk)


def test_a_patch_from_elsewhere_sends_nothing_of_this_folder(stet):
    stet.write("diary.txt", "Today I wrote apply_sales_tax.\n")
    patch = "--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-pass\n+apply_sales_tax()\n"
    assert review(stet, "diff", "-", "--plan-only", stdin=patch)["context"] == []


def test_skipped_files_are_listed_and_not_sent(stet, model):
    change_cart(stet, {"stet.yaml": "ignore: [vendor/]\n", ".gitattributes": "gen/* linguist-generated\n"})
    reasons = {
        ".env": "may hold secrets",
        "api.go": "generated",
        "gen/x.c": "generated",
        "package-lock.json": "lockfile",
        "vendor/x.js": "ignored",
    }
    for name in reasons:
        stet.write(name, ("// Code generated by protoc. DO NOT EDIT.\n" if name == "api.go" else "") + "UNSENT\n")
    stet.write("cart.py", "# @generated\n" + CHANGED_CART)
    assert {each["file"]: each["reason"] for each in review(stet)["skipped"]} == reasons
    assert "UNSENT" not in model.requests[0].text and "item.count" in model.requests[0].text


def numbered_lines(stet):
    commit(stet)
    for name, count in (("big", 900), ("small", 20)):
        stet.write(f"{name}.txt", "".join(f"line {name}-{number} of the change\n" for number in range(count)))
    return sorted([f"big-{n}" for n in range(900)] + [f"small-{n}" for n in range(20)])


def lines_in(requests):
    return sorted(re.findall(r"\+line (\S+)", "".join(request.text for request in requests)))


def test_a_large_diff_is_split_and_never_cut(stet, model):
    lines = numbered_lines(stet)
    stet.configure({"providers": {"ann": model.provider(model="ann", contextWindow=4000)}, "merge": {"useLLM": False}})
    assert review(stet)["complete"]
    assert len(model.requests) > 2 and lines_in(model.requests) == lines
    assert all(len(request.text) < 4 * 4000 and "File: " in request.text for request in model.requests)


def test_an_overflow_splits_the_request(stet, model):
    lines = numbered_lines(stet)
    model.on(lambda request: len(request.text) > 12_000, Fault(400, "too long", "context_length_exceeded"))
    assert review(stet)["complete"]
    assert lines_in(request for request in model.requests if len(request.text) <= 12_000) == lines


def test_one_unread_part_makes_the_review_incomplete(stet, model):
    numbered_lines(stet)
    model.on(lambda request: "small-3 " in request.text, Reply('{"findings": [', stop="truncated"))
    assert "small.txt" in review(stet, code=4)["unreviewed"]


def test_secrets_reach_no_model_report_or_record(stet, model):
    commit(stet, {"README.md": "Log in at postgres://admin:hunter2hunter@db/x\n"})
    stet.write("deploy.py", f'token = "{GITHUB_KEY}"\n')
    stet.write("notes.txt", 'password = "tr0ub4dor&3"\n')
    done = stet.run("review", "--context", "notes.txt", "--instructions", f"is {GITHUB_KEY} safe?", "--format", "sarif")
    seen = [model.requests[0].text, done.out, done.err, stet.run("review", "show", "--json").out]
    seen += [path.read_text() for path in (stet.root / "reviews").iterdir()]
    seen += [path.read_text(errors="replace") for path in stet.state.glob("records*")]
    assert "STET_SECRET_1_MASKED" in seen[0] and "GitHub token" in done.out and len(seen) > 7
    assert not [secret for secret in (GITHUB_KEY, "hunter2hunter", "tr0ub4dor") for text in seen if secret in text]


@pytest.mark.parametrize(
    ("path", "types"),
    [
        ("src/author.py", []),
        ("src/rapid/capital.c", []),
        ("src/userAuth.go", ["auth"]),
        ("db/0001.sql", ["database"]),
        ("api/OAuth2.java", ["auth", "api"]),
        ("crypto/a_test.go", ["security", "testing"]),
        ("settings.toml", ["config"]),
        ("docs/ui.md", ["docs", "frontend"]),
    ],
)
def test_change_types_go_by_whole_words(stet, path, types):
    patch = f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+x\n"
    assert review(stet, "diff", "-", "--plan-only", stdin=patch)["changeTypes"] == types


def documented_project(stet):
    roles = {
        "AGENTS.md": "rules",
        "src/auth/AGENTS.md": "rules",
        "docs/architecture.md": "architecture",
        "README.md": "readme",
        "docs/SECURITY.md": "relevantDocs",
        "docs/CART_DESIGN.md": "designDocs",
        "tests/test_cart.py": "relatedTests",
    }
    others = ["src/other/AGENTS.md", "docs/DATABASE.md", "tests/test_other.py"]
    commit(stet, {name: f"Text of {name}\n" for name in [*roles, *others]} | {"src/auth/cart.py": CART})
    stet.write("src/auth/cart.py", CHANGED_CART)
    return roles


def test_context_is_gathered_with_no_model_call(stet, model):
    roles = documented_project(stet)
    assert context(stet) == roles
    assert all(f"Text of {name}" in prompt(stet) for name in ("AGENTS.md", "tests/test_cart.py"))
    assert '    """The price of all items."""' in prompt(stet)
    assert set(roles) - set(context(stet, "--no-architecture")) == {"docs/architecture.md"}
    assert set(roles) - set(context(stet, "--no-auto-context")) == {"docs/SECURITY.md", "tests/test_cart.py"}
    seat(stet, model, {"context": {"docMapping": {"auth": ["docs/DATA*.md"]}, "readme": {"enabled": False}}}, ann="")
    assert set(context(stet)) ^ set(roles) == {"docs/SECURITY.md", "docs/DATABASE.md", "README.md"}
    assert not model.requests


@pytest.mark.parametrize("others", [0, 1000])
def test_search_brings_in_code_that_the_change_calls(stet, others):
    tax = "def apply_sales_tax(amount):\n    return amount * 1.2\n"
    change_cart(stet, {"lib/math.py": tax} | {f"far/{number}.py": "" for number in range(others)})
    stet.write("cart.py", CART.replace("return amount", "return apply_sales_tax(amount)"))
    assert context(stet) == {"lib/math.py:1-2": "searchHits"}


def test_a_change_cannot_rewrite_its_own_review(stet):
    commit(stet, {"cart.py": CART, "AGENTS.md": "Old rule.\n", "stet.yaml": "review: {instructions: Old focus.}\n"})
    stet.git("checkout", "-qb", "feature")
    (stet.root / "AGENTS.md").unlink()
    commit(stet, {"cart.py": CHANGED_CART, "stet.yaml": "ignore: ['*.py']\n"})
    text = prompt(stet, "branch", "main")
    assert "item.count" in text and "AGENTS.md:\n```\nOld rule." in text and "focus on\n\nOld focus." in text
    assert "cart.py" in review(stet, "diff", "-", "--plan-only", stdin=stet.git("diff", "main"))["files"]


def test_the_truncation_order_decides_what_goes_first(stet, model):
    change_cart(stet, {"README.md": "Readme " * 130, "docs/ARCHITECTURE.md": "Layers " * 130})
    for order, kept in ((["readme", "architecture"], "Layers "), (["architecture", "readme"], "Readme ")):
        seat(stet, model, {"context": {"maxContextTokens": 380, "truncationOrder": order}}, ann="")
        text = prompt(stet, "--instructions", "Mind this. " * 500)
        assert [word for word in ("Layers ", "Readme ") if word * 129 in text] == [kept]
        assert text.count("Mind this.") == 500


def test_large_documents_are_pruned_by_section(stet, model):
    topics = ["gardens", "rivers", "trains", "round_price", "clouds", "stones"]
    change_cart(stet, {"README.md": "".join(f"# {topic}\n\n{f'All about {topic}. ' * 50}\n\n" for topic in topics)})
    stet.write("cart.py", CART.replace("return amount", "return round_price(amount)"))

    def kept(**settings):
        seat(stet, model, {"context": {"maxContextTokens": 1300} | settings}, ann="")
        text = prompt(stet)
        return [topic for topic in topics if f"All about {topic}" in text]

    assert kept() == ["round_price"]
    model.on("small", {"sections": [5]}, "no idea")
    assert kept(intelligentPruning=True) == ["clouds"]
    assert kept(intelligentPruning=True) == ["round_price"]


def test_templates(stet, model):
    documented_project(stet)
    stet.write("../extra.txt", "Extra text")
    names = (
        "Architecture README DesignDocs RelevantDocs RelatedTests CustomInstructions CustomContext BaseRef TargetRef"
    )
    own = "".join(f"<{{{{.{name}}}}}>" for name in names.split()) + '{{join .ChangeTypes ","}} {{len .ChangedPaths}}'
    providers = {api: model.provider(api) for api in ("anthropic", "openai-chat", "gemini", "ollama")}
    stet.configure({"providers": providers | {"own": model.provider(promptTemplate=own)}})
    plan = planned(stet, "--instructions", "Look hard", "--context", "../extra.txt")
    texts = {each["name"]: each["requests"][0]["prompt"] for each in plan["reviewers"]}
    assert len(set(texts.values())) == 5 and "<role>" in texts["anthropic"]
    assert all(
        part in text for text in texts.values() for part in ("item.count", '"findings"', "Look hard", "Extra text")
    )
    assert "<>" not in texts["own"] and "<HEAD><the work tree>auth 1" in texts["own"]


def test_plan_only_estimates_the_cost(stet, model):
    change_cart(stet)
    stet.configure({"providers": {"ann": model.provider(model="ann")}, "models": {"ann": {"input": 1000, "output": 0}}})
    plan = planned(stet)
    assert plan["estimatedCost"] == pytest.approx(plan["reviewers"][0]["requests"][0]["tokens"] / 1000)
    assert "Estimated cost: $0." in stet.run("review", "--plan-only").out
    assert not model.requests
