"""The prose around a block says what it is: new text, a quote, a listing, output, or the whole file."""

import json

import pytest

OLD = "def get(uid):\n    user = users[uid]\n    return show(user)\n"
NEW = OLD.replace("users[uid]", "users.get(uid)")
MISQUOTED = OLD.replace("show(user)", "show(user), 200")
DEBUG = "def debug():\n    dump(users)\n    dump(LIMIT)\n"
APP = f"LIMIT = 30\nusers = load()\n\n\n{OLD}\n\ndef count():\n    return len(users)\n\n\n{DEBUG}"
FIXED = APP.replace(OLD, NEW)


def block(text, info="python"):
    return f"\n```{info}\n{text}```\n"


def applied(stet, reply, name="app.py", text=APP):
    stet.write(name, text)
    stet.run("apply", "-", stdin=reply)
    return stet.read(name)


def refused(stet, reply, *flags, name="app.py", text=APP):
    stet.write(name, text)
    before = stet.tree()
    error = stet.run("apply", "-", "--json", *flags, stdin=reply, code=1).json["error"]
    assert stet.tree() == before
    return error["edits"][0]["code"]


@pytest.mark.parametrize(
    "words",
    [
        "Your current file has:",
        "Right now `app.py` looks like this:",
        "The bug is in this function:",
        "You wrote:",
        "**Current implementation:**",
        "Before:\n\napp.py",
        "Delete these lines from `app.py`:",
    ],
)
def test_a_misquote_is_not_an_edit(stet, words):
    assert refused(stet, words + block(MISQUOTED), "--file", "app.py") == "ambiguous"


def test_a_misquote_stops_the_edits_to_other_files(stet):
    assert (
        refused(stet, f"The existing code in `app.py` is:{block(MISQUOTED)}b.py{block('x = 1' + chr(10))}")
        == "ambiguous"
    )


@pytest.mark.parametrize(
    "words",
    [
        "Replace your current `get` in `app.py` with:",
        "In `app.py`, extend the existing function:",
        "The issue is in `app.py`, so guard the lookup:",
        "Your current handler in `app.py` should look like this:",
        "The current version crashes.\n\n**app.py**",
    ],
)
def test_new_text_may_be_introduced_by_words_about_the_old(stet, words):
    assert applied(stet, words + block(NEW)) == FIXED


@pytest.mark.parametrize(
    ("first", "quote", "second"),
    [
        ("Your current code:", OLD, "Change it to:"),
        ("❌ Wrong:", OLD, "✅ Correct:"),
        ("#### Original", OLD, "#### Updated"),
        ("The problem is here:", "    user = users[uid]\n", "Here is the fix:"),
    ],
)
def test_a_quote_passes_its_file_to_the_next_block(stet, first, quote, second):
    assert applied(stet, f"In `app.py`:\n\n{first}{block(quote)}{second}{block(NEW)}") == FIXED


def test_a_part_of_a_quote_does_not_replace_all_of_it(stet):
    line = block("    user = users.get(uid)\n")
    assert refused(stet, f"Your current code in `app.py`:{block(OLD)}Change the lookup to:{line}") == "no_anchor"


def test_old_and_new_lines_in_one_block_are_refused(stet):
    both = "# Before\nreturn len(users)\n\n# After\nreturn len(users) + 1\n"
    assert refused(stet, "app.py" + block(both)) == "ambiguous"


@pytest.mark.parametrize(
    "aside",
    [
        "`src/app`" + block("├── page.tsx\n└── layout.tsx\n", ""),
        "src/app" + block("page.tsx\napi/\n  route.ts\n", ""),
        "The error comes from `app.py`:" + block("Traceback (most recent call last):\nKeyError: 1\n", ""),
    ],
)
def test_a_listing_or_a_traceback_is_no_file(stet, aside):
    applied(stet, f"{aside}\nIn `app.py`:{block(NEW)}Output:" + block("None\n", ""))
    assert stet.tree() == {"app.py": FIXED.encode()}


def test_a_sentence_about_running_may_introduce_an_edit(stet):
    assert applied(stet, "Run the lookup in `app.py` without a chance of raising:" + block(NEW, "")) == FIXED


def test_a_list_of_paths_may_be_a_new_file(stet):
    stet.run("apply", "-", stdin="web/.gitignore" + block("dist/\na.log\n", ""))
    assert stet.read("web/.gitignore") == "dist/\na.log\n"


def test_a_block_that_a_sentence_directs_lands_beside_a_labelled_one(stet):
    limit = block("LIMIT = 60\n")
    applied(stet, f"Change the limit in `app.py`:{limit}In the same file:{block(NEW)}b.py{limit}")
    assert stet.tree() == {"app.py": FIXED.replace("30", "60").encode(), "b.py": b"LIMIT = 60\n"}


def test_a_block_about_another_file_is_skipped_or_refused(stet):
    new_file = "b.py" + block("x = 1\n")
    assert refused(stet, f"{new_file}Think of `app.py`:{block(NEW)}") == "ambiguous"
    assert applied(stet, f"{new_file}For reference, `app.py` has:{block(MISQUOTED)}") == APP


@pytest.mark.parametrize("words", [("Before:", "After:"), ("Original:", "Fixed:")])
def test_a_recap_of_the_change_does_no_harm(stet, words):
    assert applied(stet, f"app.py{block(FIXED)}{words[0]}{block(OLD)}{words[1]}{block(NEW)}") == FIXED


def test_an_afterthought_is_not_written(stet):
    more = "If you want no limit, you could set:" + block("LIMIT = None\n")
    assert applied(stet, f"Update `app.py`:{block(NEW)}{more}") == FIXED
    assert refused(stet, block(NEW) + more, "--file", "app.py") == "no_file"


@pytest.mark.parametrize("first", ["LIMIT = 1\nLIMIT = 30", "LIMIT = (\n    30\n)"])
def test_a_constant_must_be_set_once_and_on_one_line(stet, first):
    assert refused(stet, "app.py" + block("LIMIT = 60\n"), text=APP.replace("LIMIT = 30", first)) == "no_anchor"


def test_a_function_goes_at_the_end_if_the_prose_says_so(stet):
    new = "def ping():\n    return 1\n"
    assert applied(stet, f"Add this to the end of `app.py`:{block(new)}") == f"{APP}\n\n{new}"


SHORTER = FIXED.replace(f"\n\n{DEBUG}", "")


@pytest.mark.parametrize(
    "reply",
    [
        f"Here's the complete updated `app.py`:{block(SHORTER)}",
        f"Replace the contents of `app.py` with:{block(SHORTER)}",
        f"I removed the unused `debug` function.\n\napp.py{block(SHORTER)}",
        f"app.py{block(SHORTER)}\nChanges:\n- Deleted `debug()` and fixed the lookup\n",
    ],
)
def test_what_the_prose_says_is_gone_goes(stet, reply):
    assert applied(stet, reply) == SHORTER


@pytest.mark.parametrize(
    "words",
    [
        "I removed the call to `debug`.",
        "I have not removed `debug`.",
        "`debug` could be removed.",
        "I removed a check, `debug` stays as it is.",
    ],
)
def test_what_the_prose_only_mentions_stays(stet, words):
    assert applied(stet, f"{words}\n\napp.py{block(SHORTER)}") == FIXED


def as_json(value):
    return json.dumps(value, indent=2) + "\n"


SCRIPTS = {"lint": "eslint", "test": "mocha"}
PACKAGE = {"name": "a", "version": "1", "scripts": SCRIPTS, "jest": {"a": 1}, "lint-staged": {"b": 2}, "license": "MIT"}
IN_PACKAGE = {"name": "package.json", "text": as_json(PACKAGE)}


def test_every_key_that_goes_must_be_named(stet):
    new = as_json({"name": "a", "version": "2", "license": "MIT"})
    rest = "\n\npackage.json" + block(new, "json")
    assert refused(stet, "I removed `jest`." + rest, **IN_PACKAGE) == "fragment"
    assert applied(stet, "I removed scripts, jest and lint-staged." + rest, **IN_PACKAGE) == new


@pytest.mark.parametrize("wrapped", [True, False])
def test_a_json_member_alone_lands_if_it_keeps_every_key(stet, wrapped):
    def reply(scripts):
        text = as_json({"scripts": scripts})
        return "package.json" + block(text if wrapped else text[2:-2], "json")

    more = {**SCRIPTS, "build": "tsc"}
    assert applied(stet, reply(more), **IN_PACKAGE) == as_json({**PACKAGE, "scripts": more})
    refused(stet, reply({"test": "mocha", "build": "tsc"}), **IN_PACKAGE)


def test_a_path_to_a_later_member_deletes_no_earlier_one(stet):
    text = "services:\n  web:\n    build: .\n  db:\n    image: pg:14\n    restart: always\n"
    sketch = "services:\n  db:\n    image: pg:16\n    # ... rest unchanged\n"
    assert refused(stet, "a.yml" + block(sketch, "yaml"), name="a.yml", text=text) == "fragment"


@pytest.mark.parametrize("words", ["Create `old/app.py`:", "Create a new file, `old/app.py`:"])
def test_a_file_that_is_called_new_may_resemble_its_namesake(stet, words):
    applied(stet, words + block(FIXED))
    assert stet.tree() == {"app.py": APP.encode(), "old/app.py": FIXED.encode()}
