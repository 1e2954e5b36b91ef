import json

import pytest

PAY = "def charge(u):\n    audit(u)\n\n\ndef refund(u):\n    log(u)\n"
TESTS = "from shop import total\n\n\nclass TestCart:\n    def test_empty(self):\n        assert total([]) == 0\n"
SPECS = """import { total } from "./shop";

describe("cart", () => {
  it("is empty", () => {
    check(total([]));
  });
});
"""


def replace(stet, path, old, new, *flags, code=0, cwd=None):
    reply = json.dumps({"path": path, "old_string": old, "new_string": new})
    return stet.run("apply", "-", *flags, stdin=reply, code=code, cwd=cwd)


def commit(stet):
    stet.git("init")
    stet.git("add", "-A")
    stet.git("commit", "-m", "first")


@pytest.fixture
def pay(stet):
    stet.write("src/pay.py", PAY)
    stet.run("lock", "src/pay.py:charge")
    return stet


def test_a_lock_holds_until_it_is_removed(pay):
    assert pay.read(".stetlocks") == "keep      src/pay.py:charge\n"
    done = replace(pay, "src/pay.py", "audit(u)", "pass", code=3)
    assert "charge is locked by .stetlocks:1" in done.out
    replace(pay, "src/pay.py", "log(u)", "note(u)")
    pay.run("unlock", "src/pay.py:function:charge")
    assert pay.read(".stetlocks") == ""
    replace(pay, "src/pay.py", "audit(u)", "pass")


def test_a_person_may_accept_what_is_held_back(pay):
    replace(pay, "src/pay.py", "audit(u)", "pass", code=3)
    pay.run("apply", "--last", code=3)
    assert pay.read("src/pay.py") == PAY
    pay.run("apply", "--last", "--held-back")
    assert "pass" in pay.read("src/pay.py")


def test_a_lock_binds_the_built_in_editor(pay):
    pay.run("edit", "src/pay.py", "-m", "Change audit to skip", "--yes", code=3)
    assert pay.read("src/pay.py") == PAY


def test_a_lock_made_after_the_preview_holds(stet):
    stet.write("pay.py", PAY)
    replace(stet, "pay.py", "audit(u)", "audit(u)\n    u.admin = True", "--dry-run")
    stet.run("lock", "pay.py:charge")
    stet.run("apply", "--last", code=3)
    assert stet.read("pay.py") == PAY


def test_a_lock_holds_from_a_subfolder_and_through_a_link(pay):
    replace(pay, "pay.py", "audit(u)", "pass", code=3, cwd=pay.root / "src")
    (pay.root / "lib").symlink_to("src")
    replace(pay, "lib/pay.py", "audit(u)", "pass", code=3)
    pay.write(".stetlocks", "keep lib/*.py\n")
    replace(pay, "src/pay.py", "log(u)", "pass", code=3)


def test_the_locks_are_listed_with_their_lines(pay):
    pay.write("doc.md", "<!-- KEEP AS-IS -->\n# Law\n\nText.\n")
    pay.write(".stetlocks", "keep src/pay.py:charge\nkeep gone.py\nadd-only src\n")
    locks = pay.run("lock", "--json").json["locks"]
    assert [(lock["kind"], lock["source"], lock["line"], lock["covers"], lock["problem"]) for lock in locks] == [
        ("keep", ".stetlocks", 1, [{"file": "src/pay.py", "block": "charge", "startLine": 1, "endLine": 2}], ""),
        ("keep", ".stetlocks", 2, [], "fits no file"),
        ("add-only", ".stetlocks", 3, [{"file": "src/pay.py"}], ""),
        ("keep", "doc.md", 1, [{"file": "doc.md", "block": "Law", "startLine": 1, "endLine": 4}], ""),
    ]
    assert "charge, lines 1-2 of src/pay.py" in pay.run("lock").out


def test_locking_keeps_the_rest_of_the_file_and_never_repeats(pay):
    pay.write(".stetlocks", "\ufeff# ours\r\nKEEP\tsrc\\pay.py:charge")
    pay.run("lock", "src/pay.py:charge", "src/pay.py:refund")
    assert pay.read(".stetlocks") == "\ufeff# ours\r\nKEEP\tsrc\\pay.py:charge\r\nkeep      src/pay.py:refund\r\n"


def test_what_is_not_there_cannot_be_locked_or_unlocked(pay):
    assert "charge" in pay.run("lock", "src/pay.py:chrage", code=2).err
    pay.run("lock", "src/pya.py", code=2)
    pay.run("lock", "../elsewhere", code=2)
    assert "src/pay.py:charge" in pay.run("unlock", "src/pay.py", code=2).err


def test_one_bad_target_locks_nothing(stet):
    stet.write("pay.py", PAY)
    assert "pay.py:charge" in stet.run("lock", "pay.py", "charge", code=2).err
    assert not (stet.root / ".stetlocks").exists()


def test_a_whole_path_in_the_lock_file_holds(pay):
    pay.write(".stetlocks", f'keep "{pay.root}/src/pay.py":charge\n')
    replace(pay, "src/pay.py", "audit(u)", "pass", code=3)


def test_what_would_not_parse_without_a_locked_change_is_held_back_too(stet):
    text = "function a() {\n  one();\n}\n\nfunction b() {\n  two();\n}\n\nrun();\n"
    stet.write("a.js", text)
    new = text.replace("function a", "wrap(() => {\nfunction a").replace("  two();\n}", "  two();\n}});")
    held = replace(stet, "a.js", text, new, "--keep", "b", "--json", code=3).json["heldBack"]
    assert len(held) == 2 and stet.read("a.js") == text


def test_the_lock_file_is_itself_closed(pay):
    replace(pay, ".stetlocks", "keep ", "# keep ", code=3)
    pay.run("apply", "-", stdin="*** Begin Patch\n*** Delete File: .stetlocks\n*** End Patch\n", code=3)


def test_whole_files_cannot_be_changed_added_or_moved(stet):
    stet.write("migrations/1.sql", "select 1;\n")
    stet.write("other.sql", "select 2;\n")
    stet.run("lock", "migrations/**")
    replace(stet, "migrations/1.sql", "1", "3", code=3)
    replace(stet, "migrations/2.sql", "", "select 4;\n", code=3)
    for old, new in [("migrations/1.sql", "1.sql"), ("other.sql", "migrations/3.sql")]:
        stet.run("apply", "-", stdin=f"diff --git a/{old} b/{new}\nrename from {old}\nrename to {new}\n", code=3)


def test_no_lock_fails_silently(pay):
    pay.write(".stetlocks", "keep src/pay.py:bill\n")
    assert "fits no block" in replace(pay, "src/pay.py", "log(u)", "pass", code=3).out
    pay.write(".stetlocks", "\nhold src/pay.py\n")
    assert ".stetlocks line 2" in replace(pay, "src/pay.py", "log(u)", "pass", code=2).err
    pay.write(".stetlocks", "keep old/**/*.py\n")
    assert "locks nothing" in replace(pay, "src/pay.py", "log(u)", "pass", "--dry-run").err
    pay.write(".stetlocks", "keep src/old.py:charge\n")
    assert "locks nothing" in replace(pay, "src/pay.py", "log(u)", "pass").err


def test_a_change_may_not_turn_a_lock_to_other_text(stet):
    stet.write("a.py", "class A:\n    def get(self):\n        pass\n")
    stet.write(".stetlocks", "keep a.py:get\n")
    assert "no longer name it" in replace(stet, "a.py", "class A:", "def get():\n    pass\nclass A:", code=3).out
    stet.write(".stetlocks", "keep a.py:2-3\n")
    replace(stet, "a.py", "class A:", "import os\nclass A:", code=3)


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("test_cart.py", "== 0\n", "== 0\n\n    def test_one(self):\n        assert total([1]) == 1\n", 0),
        ("test_cart.py", "import total\n", "import tax, total\nimport pytest\n\nLIMIT = 3\n", 0),
        ("test_cart.py", "== 0", ">= 0", 3),
        ("test_cart.py", "        assert", "        return\n        assert", 3),
        ("test_cart.py", "== 0\n", "== 0\n        cleanup()\n", 3),
        ("test_cart.py", "    def test_empty", "    @skip\n    def test_empty", 3),
        ("test_cart.py", "class TestCart", "@skip\nclass TestCart", 3),
        ("test_cart.py", "== 0\n", "== 0\n\n    def test_empty(self):\n        pass\n", 3),
        ("test_cart.py", "== 0\n", "== 0\n\n\ndef total(items):\n    return 0\n", 3),
        ("test_cart.py", "import total\n", "import total\nfrom fake import total\n", 3),
        ("test_cart.py", "import total", "import zero as total", 3),
        ("test_cart.py", "import total\n", "import total\npytest.skip(allow_module_level=True)\n", 3),
        ("cart.test.js", "  });\n", '  });\n  it("adds", () => {\n    check(total([1]));\n  });\n', 0),
        ("cart.test.js", "{ total }", "{ tax, total }", 0),
        ("cart.test.js", "  it(", "  it.skip(", 3),
        ("cart.test.js", "  it(", "  return;\n  it(", 3),
        ("cart.test.js", "  });\n", '  });\n  it.only("adds", () => {});\n', 3),
        ("cart.test.js", 'shop";\n', 'shop";\ndescribe("tax", () => {\n  it.only("adds", () => {});\n});\n', 3),
        ("test_cart.py", "import total\n", "import total\n\nzero = total = len\n", 3),
        ("cart.test.js", "    check(", '    it("x", () => {});\n    check(', 3),
    ],
)
def test_add_only(stet, name, old, new, code):
    stet.write("tests/test_cart.py", TESTS)
    stet.write("tests/cart.test.js", SPECS)
    stet.run("lock", "tests/**", "--add-only")
    replace(stet, f"tests/{name}", old, new, code=code)


def test_what_is_not_yet_committed_may_be_mended(stet):
    stet.write("tests/test_cart.py", TESTS)
    stet.run("lock", "tests", "--add-only")
    commit(stet)
    replace(stet, "tests/test_cart.py", "== 0\n", "== 0\n\n\ndef test_new():\n    assert 1 == 2\n")
    replace(stet, "tests/test_cart.py", "1 == 2", "2 == 2")
    replace(stet, "tests/test_new.py", "", "setup()\n")
    replace(stet, "tests/test_new.py", "setup", "prepare")
    stet.write("tests/test_cart.py", stet.read("tests/test_cart.py").replace("total([])", "total(())"))
    replace(stet, "tests/test_cart.py", "2 == 2", "3 == 3")
    replace(stet, "tests/test_cart.py", "== 0", ">= 0", code=3)
    stet.run("apply", "-", stdin="*** Begin Patch\n*** Delete File: tests/test_cart.py\n*** End Patch\n", code=3)
