"""Every format of `stet apply`, whole and damaged. A case gives the right file, or the code of the refusal."""

import json

import pytest

APP = """\
import os


class Cache:
    def __init__(self, size):
        self.size = size
        self.items = {}

    def get(self, key):
        if key in self.items:
            return self.items[key]
        return None

    def put(self, key, value):
        self.items[key] = value
        return None


TIMEOUT = 30
"""
EDITED = APP.replace("TIMEOUT = 30", "TIMEOUT = 60")


def block(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


def pair(old, new, **more):
    return json.dumps({"file_path": "app.py", "old_string": old, "new_string": new, **more})


def diff(body, header="@@"):
    return f"```diff\n--- a/app.py\n+++ b/app.py\n{header}\n{body}\n```\n"


def patch(body):
    return f"*** Begin Patch\n{body}\n*** End Patch\n"


BLOCK = block("TIMEOUT = 30", "TIMEOUT = 60")
FENCED = f"```\n{BLOCK}```\n"
PAIR = pair("TIMEOUT = 30", "TIMEOUT = 60")
HUNK = "-TIMEOUT = 30\n+TIMEOUT = 60"
PATCH = patch(f"*** Update File: app.py\n@@\n{HUNK}")


def indented(text, margin):
    return "".join(margin + line for line in text.splitlines(True))


def applied(stet, reply, *flags, name="app.py", text=APP):
    stet.write(name, text)
    stet.run("apply", "-", *flags, stdin=reply)
    return stet.read(name)


def refusals(stet, reply, name="app.py", text=APP):
    stet.write(name, text)
    before = stet.tree()
    done = stet.run("apply", "-", "--json", stdin=reply, code=1)
    assert stet.tree() == before
    return done.json["error"]["edits"]


def cases(**named):
    return [pytest.param(*(case if isinstance(case, tuple) else (case,)), id=name) for name, case in named.items()]


@pytest.mark.parametrize(
    "reply",
    cases(
        name_above=f"app.py\n```python\n{BLOCK}```\n",
        name_inside=f"````\napp.py\n{BLOCK}````\n",
        name_in_info=f"```python:app.py\n{BLOCK}```\n",
        name_in_comment=f"```python\n# app.py\n{BLOCK}```\n",
        name_in_heading=f"### 1. `app.py`\n\nThe timeout was too short.\n\n```python\n{BLOCK}```\n",
        name_in_sentence=f"In `app.py`, raise the timeout:\n\n{BLOCK}",
        name_after_label=f"**File:** `app.py`\n{BLOCK}",
        in_list_item=f"1. Edit `app.py`:\n\n{indented(FENCED, '   ')}\n2. Run it.\n",
        cline="<replace_in_file>\n<path>app.py</path>\n<diff>\n------- SEARCH\nTIMEOUT = 30\n=======\nTIMEOUT = 60\n"
        "+++++++ REPLACE\n</diff>\n</replace_in_file>\n",
        tags_on_one_line=f"<replace_in_file><path>app.py</path><diff>{BLOCK}</diff></replace_in_file>",
        short_markers="app.py\n<<< SEARCH>\nTIMEOUT = 30\n===\nTIMEOUT = 60\n>>> REPLACE\n",
        early_aider="app.py\n<<<<<<< ORIGINAL\nTIMEOUT = 30\n=======\nTIMEOUT = 60\n>>>>>>> UPDATED\n",
        roo="app.py\n" + block(":start_line:19\n-------\nTIMEOUT = 30", ":start_line:19\nTIMEOUT = 60"),
        dots_on_both_sides="app.py\n" + block("import os\n...\nTIMEOUT = 30", "import os\n...\nTIMEOUT = 60"),
        fences_inside="app.py\n" + block("```python\nTIMEOUT = 30\n```", "```python\nTIMEOUT = 60\n```"),
        said_twice=f"app.py\n{BLOCK}\nOnce more:\n\napp.py\n{BLOCK}",
        after_reasoning=f"<think>\napp.py\n{block('TIMEOUT = 30', 'TIMEOUT = 5')}</think>\napp.py\n{BLOCK}",
        with_example=f"app.py\n{BLOCK}\nUse it so:\n\n```python\nfrom app import TIMEOUT\n# ... other code ...\n```\n",
        crlf_and_bom="\ufeff" + f"app.py\n{BLOCK}".replace("\n", "\r\n"),
        this_with_that=(
            "In `app.py`, replace:\n\n```python\nTIMEOUT = 30\n```\n\nwith:\n\n```python\nTIMEOUT = 60\n```\n"
        ),
        unified=diff(HUNK),
        bare_diff_and_bullets=(
            f"--- app.py\t2024-01-01\n+++ app.py\n@@ -1,9 +1,9 @@\n{HUNK}\n\n- raised it\n- no more\n"
        ),
        diff_without_hunk_header=f"```diff\n--- a/app.py\n+++ b/app.py\n{HUNK}\n```\n",
        diff_without_headers=f"app.py\n```diff\n{HUNK}\n```\n",
        diff_of_a_backup=f"--- app.py.orig\n+++ app.py\n@@ -19 +19 @@\n{HUNK}\n",
        diff_spaced_signs=diff("- TIMEOUT = 30\n+ TIMEOUT = 60"),
        format_patch="Subject: [PATCH] Wait\n\n---\n app.py | 2 +-\n\ndiff --git a/app.py b/app.py\nindex 1..2 100644\n"
        f"--- a/app.py\n+++ b/app.py\n@@ -18,2 +18,2 @@\n \n{HUNK}\n-- \n2.39.2\n\n",
        begin_patch=PATCH,
        heredoc=f"```bash\napply_patch <<'EOF'\n{PATCH}EOF\n```\n",
        patch_without_first_header=patch(f"*** Update File: app.py\n{HUNK}\n*** End of File"),
        json=PAIR,
        json_in_sentence=f"I would send {PAIR} to fix it.",
        json_trailing_comma=f"```json\n[{PAIR},]\n```\n",
        opencode=json.dumps({"filePath": "app.py", "oldString": "30", "newString": "60", "replaceAll": True}),
        mcp=json.dumps({"path": "app.py", "edits": [{"oldText": "= 30", "newText": "= 60"}]}),
        openai_call=json.dumps({"tool_calls": [{"type": "function", "function": {"name": "edit", "arguments": PAIR}}]}),
        anthropic_call=json.dumps([{"type": "tool_use", "name": "Edit", "input": json.loads(PAIR)}]),
        hermes_call=f'<tool_call>\n{{"name": "edit_file", "arguments": {PAIR}}}\n</tool_call>',
        parameter_tags="<function=edit>\n<parameter=path>\napp.py\n</parameter>\n<parameter=old_str>\nTIMEOUT = 30\n"
        "</parameter>\n<parameter=new_str>\nTIMEOUT = 60\n</parameter>\n</function>\n",
        patch_in_call=json.dumps({"name": "shell", "arguments": {"command": ["apply_patch", PATCH]}}),
        sketch_in_call=json.dumps(
            {
                "target_file": "app.py",
                "code_edit": "# ...\n        self.items[key] = value\n        return None\n\n\nTIMEOUT = 60",
            }
        ),
        write_call=json.dumps({"name": "write_file", "arguments": {"path": "app.py", "content": EDITED}}),
        write_tags=f"<write_to_file>\n<path>app.py</path>\n<content>\n{EDITED}</content>\n</write_to_file>\n",
        whole_file=(
            f"Here is the updated `app.py`:\n\n```python\n{EDITED}```\n\nRun it:\n\n```bash\npython app.py\n```\n"
        ),
    ),
)
def test_every_spelling_gives_the_same_file(stet, reply):
    assert applied(stet, reply) == EDITED


@pytest.mark.parametrize("reply", cases(block=BLOCK, hunk=f"@@ @@\n{HUNK}\n", fenced=f"```\n{EDITED}```", bare=EDITED))
def test_the_file_flag_names_the_target(stet, reply):
    assert applied(stet, reply, "--file", "app.py") == EDITED


GET = "        if key in self.items:\n            return self.items[key]"
HIT = "        if key in self.items:\n            self.hits += 1\n            return self.items[key]"


def both_sides(damage):
    return "app.py\n" + block(damage(GET), damage(HIT))


def numbered(text):
    return "\n".join(f"{number:>4} | {line}" for number, line in enumerate(text.split("\n"), 10))


@pytest.mark.parametrize(
    "reply",
    cases(
        lost_margin=both_sides(lambda text: text.replace("        if", "if").replace("\n        ", "\n")),
        extra_margin=both_sides(lambda text: indented(text, "  ")),
        tabs=both_sides(lambda text: text.replace("    ", "\t")),
        half_width=both_sides(lambda text: text.replace("    ", "  ")),
        first_line_trimmed=both_sides(str.lstrip),
        padded=both_sides(lambda text: text.replace("\n", " \n") + " "),
        typo=both_sides(lambda text: text.replace("return", "retrun")),
        gaps=both_sides(lambda text: text.replace("[key]", "[ key ]")),
        numbered=both_sides(numbered),
        numbered_old_side="app.py\n" + block(numbered(GET), HIT),
        escaped_twice=pair(GET.replace("\n", "\\n"), HIT.replace("\n", "\\n")),
        one_line_without_margin=pair("return self.items[key]", "self.hits += 1\nreturn self.items[key]"),
        one_line_with_real_margin=pair("return self.items[key]", "self.hits += 1\n            return self.items[key]"),
        partial_lines_and_tabs=pair(
            "in self.items:\n\t\t\treturn self", "in self.items:\n\t\t\tself.hits += 1\n\t\t\treturn self"
        ),
        context_without_sign=diff(
            "        if key in self.items:\n+            self.hits += 1\n            return self.items[key]"
        ),
        context_line_left_out=diff(
            "         self.items = {}\n \n     def get(self, key):\n"
            "         if key in self.items:\n+            self.hits += 1\n"
            "             return self.items[key]\n \n     def put(self, key, value):"
        ),
        context_misremembered=diff(
            "         self.items = dict()\n \n     def get(self, key):\n"
            "         if key in self.items:\n+            self.hits += 1\n"
            "             return self.items[key]"
        ),
        landmark_alone=patch("*** Update File: app.py\n@@ if key in self.items:\n+            self.hits += 1"),
    ),
)
def test_damage_to_the_quote_is_undone(stet, reply):
    assert applied(stet, reply) == APP.replace(GET, HIT)


@pytest.mark.parametrize(
    "reply",
    cases(
        start_line=diff("-        return None\n+        return value", "@@ -16 +16 @@"),
        landmarks=patch(
            "*** Update File: app.py\n@@ class Cache\n@@ def put\n-        return None\n+        return value"
        ),
        skipped_context=diff(
            "     def put(self, key, value):\n         # ... existing code ...\n"
            "-        return None\n+        return value"
        ),
    ),
)
def test_a_hint_chooses_between_equal_fits(stet, reply):
    assert applied(stet, reply) == APP.replace("value\n        return None", "value\n        return value")


@pytest.mark.parametrize(
    ("reply", "code"),
    cases(
        two_fits=(pair("return None", "return 0"), "ambiguous"),
        wrong_start_line=(diff("-        return None\n+        return 0", "@@ -15 +15 @@"), "ambiguous"),
        landmark_above_both=(
            patch("*** Update File: app.py\n@@ class Cache:\n-        return None\n+        pass"),
            "ambiguous",
        ),
        fit_above_landmark=(
            patch("*** Update File: app.py\n@@ def put\n-        self.size = size\n+        pass"),
            "no_match",
        ),
        stale_value=("app.py\n" + block("TIMEOUT = 20", "TIMEOUT = 60"), "no_match"),
        part_of_a_number=(pair("TIMEOUT = 3", "TIMEOUT = 6"), "no_match"),
        part_of_a_name=(pair("OUT = 30", "LIMIT = 30"), "no_match"),
        part_of_a_line=("app.py\n" + block("return self.items", "return self.rows"), "no_match"),
        typo_in_removed_line=(diff("         self.size = size\n-        self.itms = {}"), "no_match"),
        other_function=(
            diff(
                "     def reset(self, size):\n         self.size = size\n-        self.items = {}\n \n"
                "     def get(self, key):"
            ),
            "no_match",
        ),
        all_flattened=(
            "app.py\n"
            + block("def get(self, key):\nif key in self.items:", "def get(self, key):\nlog()\nif key in self.items:"),
            "indentation",
        ),
        already_there=(
            pair("        self.size = size", "        self.size = size\n        self.items = {}"),
            "already_applied",
        ),
        elision=("app.py\n" + block(GET, "        # ... rest of the method unchanged ..."), "elision"),
        elision_without_dots=(pair(GET, "        # existing logic goes here"), "elision"),
        bare_dots=(pair(GET, "        ..."), "elision"),
        elision_in_new_file=(
            "new.py\n<<<<<<< SEARCH\n=======\nx = 1\n# ... existing code ...\n>>>>>>> REPLACE\n",
            "elision",
        ),
        no_context=(diff("+import sys", "@@ -1,0 +2 @@"), "no_context"),
        no_name=(BLOCK, "no_file"),
        missing_file=("gone.py\n" + BLOCK, "missing_file"),
        sketch_of_missing_file=("gone.py\n```python\n# ... existing code ...\nx = 1\n```\n", "missing_file"),
        taken_name=(pair("", "x = 1"), "file_exists"),
        outside=("../app.py\n" + BLOCK, "bad_path"),
        stale_deletion=("--- a/app.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-import os\n", "no_match"),
        only_prose=("I would raise the timeout.\n\n```bash\nls\n```\n", "no_edits"),
        open_block=(f"app.py\n{BLOCK}<<<<<<< SEARCH\nimport os\n=======\nimp", "truncated"),
        half_a_marker=(f"app.py\n{BLOCK}\n<<<<", "truncated"),
        open_fence=(diff(HUNK).removesuffix("```\n"), "truncated"),
        open_patch=(PATCH.removesuffix("*** End Patch\n"), "truncated"),
        open_json=(f"[{PAIR}, " + PAIR[:10], "truncated"),
        second_json_cut=(f"{PAIR}\n" + PAIR[:10], "truncated"),
        bare_diff_cut=("--- a/app.py\n+++ b/app.py\n@@ -1,3 +1,3 @@\n-import os\n+import o", "truncated"),
        no_divider=("app.py\n<<<<<<< SEARCH\nimport os\n>>>>>>> REPLACE\n", "malformed"),
        two_dividers=("app.py\n" + block("import os", "import sys\n=======\nimport re"), "malformed"),
        lost_opener=(f"app.py\n{BLOCK}import os\n=======\nimport re\n>>>>>>> REPLACE\n", "malformed"),
        broken_json=('{"file_path": "app.py", "old_string": "\\d", "new_string": ""}', "malformed"),
        half_a_pair=(f'[{PAIR}, {{"file_path": "app.py", "old_string": "import os"}}]', "malformed"),
        binary_diff=("diff --git a/a.png b/a.png\nBinary files a/a.png and b/a.png differ\n", "unsupported"),
        too_many_files=("".join(f"f{number}.py\n{BLOCK}" for number in range(1001)), "limit"),
    ),
)
def test_what_cannot_be_placed_is_refused(stet, reply, code):
    assert refusals(stet, reply)[0]["code"] == code


def test_formats_mix_and_each_edit_sees_the_last(stet):
    stet.write("old.txt", "one\ntwo\n")
    stet.write("gone.txt", "x\n")
    files = (
        "*** Add File: a/new.txt\n+new\n*** Delete File: gone.txt\n*** Update File: old.txt\n"
        "*** Move to: b.txt\n-one\n+1"
    )
    reply = f"app.py\n{BLOCK}\nThen:\n{pair('= 60', '= 90')}\n\n{patch(files)}\nb.txt\n{block('two', '2')}"
    applied(stet, reply)
    assert stet.tree() == {"app.py": APP.replace("30", "90").encode(), "a/new.txt": b"new\n", "b.txt": b"1\n2\n"}


def test_context_that_an_earlier_edit_changed_is_forgiven(stet):
    reply = diff(
        "-        self.size = size\n+        self.most = size\n@@\n         self.size = size\n"
        "-        self.items = {}\n+        self.items = []"
    )
    assert applied(stet, reply) == APP.replace("self.size", "self.most").replace("{}", "[]")


def test_every_failed_edit_is_reported_with_the_lines_on_disk(stet):
    reply = "app.py\n" + block("import os", "import os\nimport re\nimport sys")
    reply += block("TIMEOUT = 20", "TIMEOUT = 60") + block("        return None", "        return 0")
    stale, twins = refusals(stet, reply)
    assert (stale["index"], stale["file"], twins["index"]) == (2, "app.py", 3)
    assert "the edit has `TIMEOUT = 20`\n  the file has `TIMEOUT = 30`" in stale["message"]
    assert "at lines 12, 16" in twins["message"]
    told = stet.run("apply", "-", stdin=reply, code=1).err
    assert "19 | TIMEOUT = 30" in told
    assert "14 |     def put(self, key, value):" in told
    assert "Nothing was written" in told


@pytest.mark.parametrize(
    ("text", "reply", "result"),
    cases(
        mixed_endings=("a\r\nb\nc\r\n", block("a\nb\nc", "a\na2\nb\nb2\nc"), "a\r\na2\r\nb\nb2\nc\r\n"),
        append_without_final_newline=("a\r\nb", block("b", "b\nc"), "a\r\nb\r\nc"),
        remove_last_line=("a\nb", block("a\nb", "a"), "a"),
        add_final_newline=("a\nb", "@@ -2 +2 @@\n-b\n\\ No newline at end of file\n+b\n", "a\nb\n"),
        remove_final_newline=("a\nb\n", "@@ -2 +2 @@\n-b\n+b\n\\ No newline at end of file\n", "a\nb"),
        whole_file_keeps_endings=("a\r\nb\r\nc", "```\na\nB\nc\n```\n", "a\r\nB\r\nc"),
        heading_underline=(
            "Use\n=======\nold\n",
            block("Use\n=======\nold", "Use\n=======\nnew"),
            "Use\n=======\nnew\n",
        ),
        escaped_marker=("a\n", block("a", "a\n\\======="), "a\n=======\n"),
        comment_like_a_header=("-- a\nb\n", "@@\n--- a\n+++ c\n b\n", "++ c\nb\n"),
        entities=("a < b\nc\n", block("a &lt; b", "a &gt; b"), "a > b\nc\n"),
        part_of_a_sentence=("It uses Redis today.\n", block("uses Redis", "uses Valkey"), "It uses Valkey today.\n"),
        curly_file=(
            "She said “no” to it.\n",
            '{"old_string": "\\"no\\" to it", "new_string": "yes to it"}',
            "She said yes to it.\n",
        ),
        legacy=(
            "# T\n\nold\n",
            "Done.\n\nDESIGN_DOC_UPDATE:\n```markdown\n# T\n\n```sh\nls\n```\n\nnew\n```\nEnjoy.\n",
            "# T\n\n```sh\nls\n```\n\nnew\n",
        ),
        bare_legacy=("# T\n\nold\n", "DESIGN_DOC_UPDATE:\n# U\n\nnew", "# U\n\nnew\n"),
        bare_document=(
            "# T\n\nold\n\n```sh\nls\n```\n",
            "# T\n\nnew\n\n```sh\nls\n```\n",
            "# T\n\nnew\n\n```sh\nls\n```\n",
        ),
        doc_tools=(
            "# T\n\n## A\n\na\n",
            '{"doc_tools": [{"action": "delete_section", "section_header": "## A"}]}',
            "# T\n",
        ),
        section_call=(
            "# T\n\na\n",
            '{"name": "replace_section", "arguments": {"section_header": "T", "new_content": "b"}}',
            "# T\n\nb\n",
        ),
    ),
)
def test_documents_keep_their_bytes(stet, text, reply, result):
    assert applied(stet, reply, "--file", "doc.md", name="doc.md", text=text) == result


def test_repetitive_text_is_searched_to_the_end(stet):
    run = "x\n" * 299
    text = (run + "y\n") * 100 + run + "x\n"
    assert applied(stet, "a.txt\n" + block(run + "x", run + "z"), name="a.txt", text=text) == text[:-2] + "z\n"


def test_a_diff_from_git_gives_what_git_had(stet):
    stet.git("init")
    before = {"a b.txt": "1\n2\n3\n", "é.txt": "x\n", "gone.txt": "y\n", "from.txt": "same\n" * 9}
    for name, text in before.items():
        stet.write(name, text)
    stet.git("add", ".")
    stet.git("commit", "-m", "Before")
    stet.git("mv", "from.txt", "to.txt")
    stet.git("rm", "gone.txt")
    for name, text in {"a b.txt": "1\n2\n2\n3", "é.txt": "x\nz\n", "empty.txt": "", "new.txt": "n"}.items():
        stet.write(name, text)
    stet.git("add", ".")
    after = stet.tree()
    for change in [stet.git("diff", "HEAD", context) for context in ("-U3", "-U0")]:
        stet.git("reset", "--hard")
        stet.git("clean", "-f")
        stet.run("apply", "-", stdin=change)
        assert stet.tree() == after


SHOP = """\
import { db } from "./db.js";

class Cart {
  constructor() {
    this.items = [];
  }

  // Adds one.
  add(item) {
    this.items.push(item);
    return this;
  }

  clear() {
    this.items.length = 0;
    return this;
  }

  total() {
    const sum = add(this.items);
    log(sum);
    return sum;
  }
}

function save(cart) {
  db.put(cart);
}

export default Cart;
"""
GAP = "// ... existing code ..."
SIZE = "  size() {\n    count();\n    return this;\n  }\n"
WITH_SIZE = ("    return sum;\n  }\n", f"    return sum;\n  }}\n\n{SIZE}")
CLEAR = ("  clear() {\n    this.items.length = 0;\n    return this;\n  }\n", "  clear(all) {\n    wipe(all);\n  }\n")
TOTAL = ("    const sum = add(this.items);\n    log(sum);\n    return sum;\n", "    return 0;\n")
ADD = ("push(item)", "unshift(item)")
NEW_ADD = "  add(item) {\n    this.items.unshift(item);\n    return this;\n  }\n"
LOAD = "function load(id) {\n  return db.get(id);\n}\n"


@pytest.mark.parametrize(
    ("sketch", "changes"),
    cases(
        by_lines=(
            f"{GAP}\n  total() {{\n    const sum = add(this.items);\n    return sum;\n  }}\n{GAP}\n",
            [("    log(sum);\n", "")],
        ),
        by_name=(f"{GAP}\n{CLEAR[1]}{GAP}\n", [CLEAR]),
        by_name_unmarked=(CLEAR[1], [CLEAR]),
        by_name_at_the_margin=("clear(all) {\n  wipe(all);\n}\n", [CLEAR]),
        new_body=(f"class Cart {{\n  // ... other methods unchanged\n\n  total() {{\n{TOTAL[1]}  }}\n}}\n", [TOTAL]),
        new_method_last=(f"class Cart {{\n  {GAP}\n\n{SIZE}}}\n", [WITH_SIZE]),
        new_method_between_gaps=(f"class Cart {{\n  // ... same ...\n\n{SIZE}\n  // ... same ...\n}}\n", [WITH_SIZE]),
        new_method_in_bare_class=(f"class Cart {{\n{SIZE}}}\n", [WITH_SIZE]),
        one_method_in_bare_class=(f"class Cart {{\n{CLEAR[1]}}}\n", [CLEAR]),
        two_methods_apart=(f"{NEW_ADD}\n  total() {{\n{TOTAL[1]}  }}\n", [ADD, TOTAL]),
        new_method_after_another=(f"{GAP}\n{CLEAR[0]}\n{SIZE}{GAP}\n", [(CLEAR[0], f"{CLEAR[0]}\n{SIZE}")]),
        new_function_at_the_end=(f"{GAP}\n\n{LOAD}", [("default Cart;\n", f"default Cart;\n\n{LOAD}")]),
        import_and_function=(
            f'import {{ id }} from "./id.js";\n{GAP}\n{LOAD}{GAP}\n',
            [("import {", 'import { id } from "./id.js";\nimport {'), ("cart);\n}\n", f"cart);\n}}\n\n{LOAD}")],
        ),
        grown_import=(f'import {{ db, id }} from "./db.js";\n{GAP}\n', [("{ db }", "{ db, id }")]),
        new_comment=(
            f"{GAP}\n  /** Puts it first. */\n{NEW_ADD}{GAP}\n",
            [ADD, ("// Adds one.", "/** Puts it first. */")],
        ),
        gap_in_a_body=(
            "  total() {\n    check();\n    // ... rest of the method ...\n  }\n",
            [("total() {\n", "total() {\n    check();\n")],
        ),
        gap_then_new_return=(
            "  total() {\n    /* … */\n    return round(sum);\n  }\n",
            [("return sum", "return round(sum)")],
        ),
        new_signature=(f"function save(cart, now) {{\n  {GAP}\n}}\n", [("save(cart)", "save(cart, now)")]),
        inline_gaps=(
            f"class Cart {{\n  constructor() {{ /* ... */ }}\n  add(item) {{ ... }}\n\n{CLEAR[1]}  // ...\n}}\n",
            [CLEAR],
        ),
        deletion=(
            f"{GAP}\n  add(item) {{\n    this.items.push(item);\n    return this;\n  }}\n\n  total() {{\n{GAP}\n",
            [(CLEAR[0] + "\n", "")],
        ),
        wrapped=(
            "function save(cart) {\n  try {\n    db.put(cart);\n  } catch {}\n}\n",
            [("  db.put(cart);\n", "  try {\n    db.put(cart);\n  } catch {}\n")],
        ),
        out_of_order=(f"{GAP}\n{CLEAR[1]}{GAP}\n{NEW_ADD}{GAP}\n", [ADD, CLEAR]),
    ),
)
def test_sketches_merge(stet, sketch, changes):
    result = SHOP
    for old, new in changes:
        result = result.replace(old, new, 1)
    assert applied(stet, f"shop.js\n```js\n{sketch}```\n", name="shop.js", text=SHOP) == result


@pytest.mark.parametrize(
    ("sketch", "old", "new"),
    cases(
        new_body=(
            "def get(self, key):\n    return self.items.get(key)\n",
            GET + "\n        return None",
            "        return self.items.get(key)",
        ),
        new_method=(
            "class Cache:\n    # ... existing methods ...\n\n    def clear(self):\n        return None\n",
            "value\n        return None\n",
            "value\n        return None\n\n    def clear(self):\n        return None\n",
        ),
        new_first_line=(
            "    def get(self, key):\n        log()\n        # ... existing code ...\n",
            "key):\n",
            "key):\n        log()\n",
        ),
        one_assignment=(
            "    def __init__(self, size):\n        # ...\n        self.items = []\n        # ...\n",
            "self.items = {}",
            "self.items = []",
        ),
    ),
)
def test_sketches_merge_without_braces(stet, sketch, old, new):
    assert applied(stet, f"app.py\n```python\n{sketch}```\n") == APP.replace(old, new)


@pytest.mark.parametrize(
    ("sketch", "code"),
    cases(
        no_line_in_the_file=(f"{GAP}\nconst limit = 3;\n{GAP}\n", "no_anchor"),
        no_scope_shown=(f"{GAP}\n{LOAD}{GAP}\n", "no_anchor"),
        only_a_gap=(f"{GAP}\n", "no_anchor"),
        removal_note=(f"{GAP}\n// ... remove the clear method ...\n{GAP}\n", "no_anchor"),
        two_places=(f"{GAP}\n    log();\n    return this;\n  }}\n{GAP}\n", "ambiguous"),
        new_line_or_new_version=(f"{GAP}\n    const sum = add(this.items);\n    log(sum, 2);\n{GAP}\n", "ambiguous"),
        top_and_bottom=('import { db } from "./db.js";\nimport "x";\n\nexport default Cart;\n', "ambiguous"),
        nothing_new=(f"{GAP}\n{CLEAR[0]}{GAP}\n", "already_applied"),
    ),
)
def test_sketches_that_leave_doubt_are_refused(stet, sketch, code):
    assert refusals(stet, f"shop.js\n```js\n{sketch}```\n", "shop.js", SHOP)[0]["code"] == code


TWO_CLASSES = "class A:\n    def run(self):\n        return 1\n\n\nclass B:\n    def stop(self):\n        return 2\n"


@pytest.mark.parametrize(
    ("name", "text", "head", "new"),
    cases(
        other_class=(
            "a.py",
            TWO_CLASSES,
            "class B:\n    # ...\n",
            "\n    def run(self):\n        log()\n        return 1\n",
        ),
        new_class=("a.py", TWO_CLASSES, "# ...\n", "\n\nclass C:\n    def run(self):\n        return 3\n"),
        other_receiver=(
            "a.go",
            "package m\n\nfunc (a A) Run() {\n\tone()\n}\n",
            "// ...\n",
            "\nfunc (b B) Run() {\n\ttwo()\n}\n",
        ),
    ),
)
def test_a_namesake_in_another_scope_stays(stet, name, text, head, new):
    assert applied(stet, f"{name}\n```\n{head}{new}```\n", name=name, text=text) == text + new


def test_a_fragment_called_the_full_file_replaces_only_itself(stet):
    reply = f"Here is the full updated file.\n\nshop.js\n```js\n{CLEAR[1]}```\n"
    assert applied(stet, reply, name="shop.js", text=SHOP) == SHOP.replace(*CLEAR)


def test_a_sketch_of_a_document_may_hold_parts_of_fences(stet):
    text = "# Use\n\nFirst:\n\n```\nmake\nmake test\n```\n\nThen:\n\n```sh\nrun\nstop\n```\n\nThe end.\n"
    gap = "<!-- ... unchanged ... -->"
    sketch = f"{gap}\nmake\nmake lint\nmake test\n```\n\nThen:\n\n```sh\nrun\nwait\nstop\n{gap}\n"
    result = applied(stet, f"use.md\n```markdown\n{sketch}```\n\n```bash\nmake\n```\n", name="use.md", text=text)
    assert result == text.replace("make\n", "make\nmake lint\n").replace("run\n", "run\nwait\n")


@pytest.mark.parametrize(
    ("name", "lead_in"),
    [
        ("conf.py", "[conf.py](conf.py)"),
        ("conf.py", "conf.py:1"),
        ("conf.py", "_conf.py_"),
        ("conf.py", "Now in __conf.py__, do this:"),
        ("__init__.py", "__init__.py"),
        ("conf.py", "See conf.py#L1-L2"),
        ("conf.py", "Then `conf.py`'s timeout:"),
        ("my app.py", "Now in `my app.py`:"),
        ("my app.py", 'Now in "my app.py", do this:'),
    ],
)
def test_a_mention_may_be_a_link_or_have_a_line_number_or_spaces(stet, name, lead_in):
    stet.write(name, APP)
    reply = f"app.py\n{block('import os', 'import re')}\n{lead_in}\n{FENCED}"
    assert applied(stet, reply) == APP.replace("import os", "import re")
    assert stet.read(name) == EDITED


@pytest.mark.parametrize(
    "lead_in",
    [
        "Now in `confg.py`:",
        "**My Settings.py**",
        "Now in `confg`:",
        "confg",
        "### Conf\n**conf**",
        "**Makefil**",
        "Do the same in settings.yml:",
        "Next, update conf.py.\n\nChange the timeout:",
        "In conf.py, which app.py imports:",
    ],
)
def test_a_name_stops_holding_when_the_prose_turns_to_another_file(stet, lead_in):
    stet.write("conf.py", APP)
    reply = f"app.py\n{block('import os', 'import re')}\n{lead_in}\n{FENCED}"
    assert refusals(stet, reply)[0]["code"] == "no_file"


@pytest.mark.parametrize(
    "lead_in", ["As `os.path` is slow, e.g. on NFS:", "Now in `Cache`:", "`put`:", "and", "### Next"]
)
def test_a_name_holds_past_prose_about_code(stet, lead_in):
    reply = f"app.py\n{block('import os', 'import re')}\n{lead_in}\n{FENCED}"
    assert applied(stet, reply) == EDITED.replace("import os", "import re")
