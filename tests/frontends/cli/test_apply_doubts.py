"""Blocks and sketches that can be read in two ways. Each lands as it was meant, or is refused."""

import json

import pytest

GAP = "// ... existing code ...\n"


def sent(stet, name, text, block, *flags, lead_in="", code=0):
    stet.write(name, text)
    return stet.run("apply", "-", "--json", *flags, stdin=f"{lead_in}\n{name}\n````\n{block}````\n", code=code)


def result(stet, name, text, block, **more):
    sent(stet, name, text, block, **more)
    return stet.read(name)


def refusal(stet, name, text, block):
    done = sent(stet, name, text, block, code=1)
    assert stet.read(name) == text
    return done.json["error"]["edits"][0]


def as_json(**members):
    return json.dumps(members, indent=2) + "\n"


def function(name, value=1):
    return f"function {name}(x) {{\n  check(x, '{name}');\n  return x + {value};\n}}\n\n"


PACKAGE = {"name": "shop", "version": "1.0.0", "main": "a.js", "type": "module", "private": True, "license": "MIT"}
ENDS = as_json(name="shop", version="2.0.0", private=True, license="MIT")
GUIDE = "# Guide\n\nIntro.\n\n## Install\n\nRun make.\n\n## Use\n\nRun it.\nRead it.\n\n## Licence\n\nMIT.\n"
GUIDE_ENDS = GUIDE.replace("make", "make all").replace("## Use\n\nRun it.\nRead it.\n\n", "")
MANY = "".join(function(name) for name in "abcdefg") + "module.exports = { a, c };\n"


@pytest.mark.parametrize(
    ("name", "text", "block"),
    [
        ("package.json", as_json(**PACKAGE), ENDS),
        ("guide.md", GUIDE, GUIDE_ENDS),
        ("a.yml", "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\nf: 6\ng: 7\nh: 8\n", "a: 1\nb: 9\nf: 6\ng: 7\nh: 8\n"),
        ("a.js", MANY, MANY.replace(function("c"), "").replace(function("a"), function("a", 2))),
    ],
    ids=["json", "markdown", "yaml", "function_still_used"],
)
def test_a_block_that_skips_the_middle_is_whole_only_if_announced(stet, name, text, block):
    told = refusal(stet, name, text, block)
    assert (told["code"], told["index"]) == ("fragment", 1)
    assert result(stet, name, text, block, lead_in="Here is the full file.") == block


@pytest.mark.parametrize(
    ("name", "text", "block"),
    [
        ("guide.md", GUIDE, GUIDE.replace("## Use\n\nRun it.\nRead it.\n\n", "")),
        ("a.js", MANY, MANY.replace(function("c"), "").replace("a, c", "a")),
        ("a.py", "import os\nimport sys\n\nprint(sys.argv)\n", "import sys\n\nprint(sys.argv)\n"),
    ],
    ids=["only_a_deletion", "function_and_its_use", "first_import"],
)
def test_a_plain_deletion_needs_no_announcement(stet, name, text, block):
    assert result(stet, name, text, block) == block


def test_a_skipped_middle_outside_the_fence_is_held_back(stet):
    sent(stet, "guide.md", GUIDE, GUIDE_ENDS, "--only", "Install", code=3)
    stet.run("apply", "--last", code=3)
    assert stet.read("guide.md") == GUIDE.replace("make", "make all")


@pytest.mark.parametrize("first", ["// Copyright us.\n\n", "import { check } from './check.js';\n"])
def test_a_block_that_lacks_only_the_first_line_says_how_to_delete_it(stet, first):
    rest = "import './setup.js';\n\n" + MANY
    told = refusal(stet, "a.js", first + rest, rest)
    assert (told["code"], told["message"]) == (
        "fragment",
        "the block is the file without these lines, and does not say that they are to go",
    )
    assert result(stet, "a.js", first + rest, rest, lead_in="Here is the full file.") == rest


BODY = """\
function run(job) {
  if (job.late) {
    warn(job.owner);
  }
  start(job.id);
  watch(job.id, 5);
  if (parts.length > 2) {
    value = parts[2];
  }
  finish(job);
}
"""
MOST = "".join(function(name) for name in "abc")


@pytest.mark.parametrize(
    ("name", "text", "block"),
    [
        ("a.js", MOST + function("old"), MOST + "function fresh(y) {\n  return y;\n}\n"),
        ("a.js", BODY, f"{GAP}  start(job.id);\n  watch(job.id, 5);\n  value = parts.length > 2 && parts[2];\n{GAP}"),
        ("a.js", BODY, f"{GAP}  if (job.done) {{\n    return;\n  }}\n  start(job.id);\n  watch(job.id, 5);\n{GAP}"),
        ("a.js", "import { a } from './a';\n\n" + MOST, f"import {{ a }} from './a.js';\n{GAP}"),
        (
            "a.md",
            "# T\n\nOne.\n\n```sh\nold\n```\n\nTwo.\n\nThree.\n\nFour.\n",
            "<!-- ... unchanged ... -->\n```js\nf()\n```\n\nTwo.\n\nThree.\n<!-- ... unchanged ... -->\n",
        ),
        (
            "a.py",
            "def f(x):\n    check(x)\n    a = 1\n    b = 2\n    c = 3\n    d = 4\n    send(a, b, c, d)\n\n\nY = 1\n",
            "def f(x):\n    check(x)\n    log()\n",
        ),
    ],
    ids=["last_function", "joined_lines", "similar_block", "moved_import", "second_fence", "start_of_a_function"],
)
def test_an_edge_that_may_be_new_or_a_new_version_is_refused(stet, name, text, block):
    assert refusal(stet, name, text, block)["code"] in {"ambiguous", "fragment", "no_anchor"}


ADD = "    int add(int a, int b) {\n        return a + b;\n    }\n"
CALC = f"class Calc {{\n{ADD}\n    void reset() {{\n        total = 0;\n    }}\n}}\n"
ADD_THREE = "    int add(int a, int b, int c) {\n        return add(a, b) + c;\n    }\n"
ADD_REALS = ADD.replace("int", "double")


@pytest.mark.parametrize(
    ("block", "new"),
    [
        (f"class Calc {{\n    {GAP}\n{ADD_THREE}}}\n", CALC[:-2] + f"\n{ADD_THREE}}}\n"),
        (f"{GAP}{ADD}\n{ADD_REALS}{GAP}", CALC.replace(ADD, f"{ADD}\n{ADD_REALS}")),
        (GAP + ADD.replace("b", "c") + GAP, CALC.replace(ADD, ADD.replace("b", "c"))),
        (f"    int add(int a, long b) {{\n        {GAP}    }}\n", CALC.replace("int b", "long b")),
    ],
    ids=["calls_its_namesake", "shown_with_it", "same_types", "body_left_out"],
)
def test_an_overload_is_told_from_a_new_version(stet, block, new):
    assert result(stet, "Calc.java", CALC, block) == new


@pytest.mark.parametrize(
    ("name", "text", "block"),
    [
        ("Calc.java", CALC, f"class Calc {{\n    {GAP}\n{ADD_REALS}}}\n"),
        ("a.cpp", "int twice(int a) {\n  return 2 * a;\n}\n\nint x;\n", GAP + "Big twice(Big a) {\n  return a;\n}\n"),
        (
            "a.d.ts",
            "export function f(a: string): void;\nexport const x: 1;\n",
            f"{GAP}export function f(): 1;\nexport const x: 1;\n",
        ),
    ],
)
def test_other_parameters_alone_do_not_say_which(stet, name, text, block):
    assert "may replace it or overload it" in refusal(stet, name, text, block)["message"]


@pytest.mark.parametrize(
    ("name", "text", "new"),
    [
        ("a.cpp", "void A::run() {\n  one();\n}\n", "void B::run() {\n  two();\n}\n"),
        ("a.cpp", "TEST(A, Runs) {\n  one();\n}\n", "TEST(A, Stops) {\n  two();\n}\n"),
        ("a.js", "A.prototype.run = function () {\n  one();\n};\n", "B.prototype.run = function () {\n  two();\n};\n"),
    ],
)
def test_a_function_of_another_owner_is_new(stet, name, text, new):
    assert result(stet, name, text, f"{GAP}\n{new}") == f"{text}\n{new}"


def test_a_setter_joins_its_getter(stet):
    getter, setter = "  get size() {\n    return 1;\n  }\n", "  set size(n) {\n    grow(n);\n  }\n"
    after = result(stet, "a.js", f"class A {{\n{getter}}}\n", f"class A {{\n  {GAP}\n{setter}}}\n")
    assert after == f"class A {{\n{getter}\n{setter}}}\n"
    text = "class A:\n    @property\n    def size(self):\n        return 1\n"
    setter = "\n    @size.setter\n    def size(self, n):\n        grow(n)\n"
    assert result(stet, "a.py", text, f"class A:\n    # ...\n{setter}") == text + setter


ROUTE = "app.get('/users', (req, res) => {\n  const user = find(req);\n  check(user);\n  res.json(user);\n});\n"
ROUTES = f"const app = express();\n\n{ROUTE}\n{MOST}"


@pytest.mark.parametrize(
    ("name", "text", "block"),
    [
        ("a.js", ROUTES, ROUTE.replace("get", "put").replace("check", "save")),
        ("a.css", ".a {\n  top: 0;\n  left: 1px;\n}\n\n.b {\n  top: 2px;\n}\n", ".c {\n  top: 0;\n  left: 9px;\n}\n"),
        (
            "a.yml",
            "jobs:\n  a:\n    run: x\n    on: y\n  b:\n    run: z\n    on: y\nend: 1\n",
            "jobs:\n  c:\n    run: w\n    on: y\n",
        ),
        ("a.js", MOST, f"// Before\n{function('b')}// After\n{function('b', 2)}"),
    ],
    ids=["route", "rule", "key", "before_and_after"],
)
def test_a_block_modelled_on_another_does_not_replace_it(stet, name, text, block):
    assert refusal(stet, name, text, block)["code"] == "ambiguous"


def test_a_block_that_keeps_its_label_may_change_its_head(stet):
    new = ROUTE.replace("(req, res)", "async (req, res)").replace("check", "await check")
    assert result(stet, "a.js", ROUTES, new) == ROUTES.replace(ROUTE, new)


@pytest.mark.parametrize(
    "remark", ["existing checks", "(loop stays as it was)", "... watch it", "保持不变", "your code here"]
)
def test_a_remark_in_place_of_lines_is_an_elision(stet, remark):
    block = f"function run(job) {{\n  log(job);\n  // {remark}\n  finish(job);\n}}\n"
    assert refusal(stet, "a.js", BODY, block)["code"] == "elision"
    reply = json.dumps({"path": "a.js", "old_string": BODY, "new_string": block})
    assert "(elision)" in stet.run("apply", "-", stdin=reply, code=1).err


@pytest.mark.parametrize("content", ["*[unchanged]*", "<!-- ... existing content ... -->\nTest it.\nShip it."])
def test_a_section_is_not_replaced_by_a_remark(stet, content):
    stet.write("a.md", GUIDE)
    tool = {"action": "replace_section", "section_header": "Use", "new_content": content}
    assert "(elision)" in stet.run("apply", "-", "--file", "a.md", stdin=json.dumps({"doc_tools": [tool]}), code=1).err


@pytest.mark.parametrize(
    "block",
    [".a {\n-  top: 0;\n+  top: 1px;\n  left: 0;\n}\n", ".a {  \n  top: 1px; \n  left: 0;  \n}   \n"],
    ids=["signs", "padding"],
)
def test_signs_and_padding_are_not_written(stet, block):
    assert result(stet, "a.css", ".a {\n  top: 0;\n  left: 0;\n}\n", block) == ".a {\n  top: 1px;\n  left: 0;\n}\n"


NEW_B = f"```js\n{function('b', 2)}```\n"


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (f"a.js\n{NEW_B}\nAlternatively:\n\na.js\n{NEW_B.replace('2', '3')}", "ambiguous"),
        (f"In `a.js`, don't do this:\n{NEW_B}", "no_file"),
        (f"Add a test for `a.js`:\n{NEW_B}", "no_file"),
    ],
)
def test_a_block_that_the_prose_does_not_ask_for_is_not_written(stet, reply, code):
    stet.write("a.js", MOST)
    assert f"({code})" in stet.run("apply", "-", stdin=reply, code=1).err


def test_before_and_after_follow_the_sentence_above_them(stet):
    stet.write("a.js", MOST)
    stet.run("apply", "-", stdin=f"In `a.js`:\n\n**Before:**\n{NEW_B.replace('2', '1')}\n**After:**\n{NEW_B}")
    assert stet.read("a.js") == MOST.replace(function("b"), function("b", 2))


@pytest.mark.parametrize(
    "new",
    [
        "```css\n  top: 1px;\n```",
        "2 |   top: 1px;\n3 |   left: 0;",
        "-  top: 0;\n+  top: 1px;",
        "  top: 0;\\n  left: 0;",
        "  top: 0; // <-- remove this line\n",
    ],
    ids=["fence", "numbers", "signs", "escapes", "removal_note"],
)
def test_damage_to_the_new_side_alone_is_not_written(stet, new):
    stet.write("a.scss", ".a {\n  top: 0;\n}\n")
    reply = json.dumps({"path": "a.scss", "old_string": "  top: 0;" + "\n" * new.endswith("\n"), "new_string": new})
    assert "(malformed)" in stet.run("apply", "-", stdin=reply, code=1).err


def test_reasoning_may_lack_its_opening_tag(stet):
    stet.write("a.js", MOST)
    stet.run("apply", "-", stdin=f"a.js\n```js\n{function('a', 9)}```\nNo, not that.\n</think>\na.js\n{NEW_B}")
    assert stet.read("a.js") == MOST.replace(function("b"), function("b", 2))


def test_one_block_may_hold_several_files(stet):
    stet.run("apply", "-", stdin="```js\n// lib/a.js\nlet a;\n\n// lib/b.js\nlet b;\n```\n")
    assert stet.tree() == {"lib/a.js": b"let a;\n", "lib/b.js": b"let b;\n"}


@pytest.mark.parametrize("label", ["a.js", "shop/src/a.js", "**Node.js**"])
def test_a_name_that_is_nearly_right_creates_no_file(stet, label):
    stet.write("src/a.js", MOST)
    stet.run("apply", "-", stdin=f"{label}\n{NEW_B}", code=1)
    assert stet.tree() == {"src/a.js": MOST.encode()}
