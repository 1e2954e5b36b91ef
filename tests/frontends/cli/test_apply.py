"""`stet apply` as a command: flags, exit codes, output, and files as they are stored.

What a reply does to a text is in the cases/ folders of core/reply, core/patch and jobs/landing.
"""

import json
import os
import subprocess

import pytest
from support.replies import begin_patch, search_replace

DOCUMENT = "# Design\n\n## Cache\n\nRedis holds sessions.\n\n## Queue\n\nKafka holds events.\n"
BOTH = search_replace("d.md", "Redis holds sessions.\n", "Valkey holds sessions.\n") + search_replace(
    "d.md", "Kafka holds events.\n", "NATS holds events.\n"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_comes_back_as_it_was_stored(stet, encoding):
    def stored(word):
        bom = "\ufeff" if encoding == "utf-16-be" else ""
        return f"{bom}caf\u00e9\r\n\u201c{word}\u201d\nmixed\r\nend".encode(encoding)

    path = stet.write("odd name's \u00e9.txt", stored("old"))
    path.chmod(0o751)
    stet.run("apply", "-", stdin=json.dumps({"file_path": path.name, "old_string": "old", "new_string": "n\u00e9w"}))
    assert stet.tree() == {path.name: stored("n\u00e9w")}
    assert path.stat().st_mode & 0o777 == 0o751
    stet.run("undo")
    assert stet.tree() == {path.name: stored("old")}


def test_text_that_the_encoding_cannot_hold_is_refused(stet):
    stet.write("a.txt", "caf\u00e9\nold\n".encode("cp1252"))
    done = stet.run("apply", "-", "--json", stdin=search_replace("a.txt", "old\n", "\u5b57\n"), code=1)
    assert done.json["error"]["edits"][0]["code"] == "encoding"


def test_a_reply_may_have_a_bom_and_crlf_and_leave_its_file_to_the_flag(stet):
    stet.write("d.md", DOCUMENT)
    reply = search_replace("", "Redis holds sessions.\n", "Valkey holds sessions.\n").lstrip()
    stet.run("apply", "-", "--file", "d.md", stdin="\ufeff" + reply.replace("\n", "\r\n"))
    assert stet.read("d.md") == DOCUMENT.replace("Redis", "Valkey")


def test_every_failed_edit_is_reported_and_nothing_is_written(stet):
    text = "import os\nx = 0\ny = 1\nx = 0\nTIMEOUT = 30\n"
    stet.write("a.py", text)
    edits = [("import os\n", "import os\nimport re\n"), ("TIMEOUT = 20\n", "TIMEOUT = 60\n"), ("x = 0\n", "x = 2\n")]
    reply = "".join(search_replace("a.py", old, new) for old, new in edits)
    stale, twins = stet.run("apply", "-", "--json", stdin=reply, code=1).json["error"]["edits"]
    assert (stale["index"], stale["file"], stale["code"]) == (2, "a.py", "no_match")
    assert "the edit has `TIMEOUT = 20`\n  the file has `TIMEOUT = 30`" in stale["message"]
    assert (twins["index"], twins["code"]) == (3, "ambiguous")
    told = stet.run("apply", "-", stdin=reply, code=1).err
    assert "(no_match)" in told
    assert "5 | TIMEOUT = 30" in told
    assert "Nothing was written" in told
    assert stet.tree() == {"a.py": text.encode()}


def test_a_change_outside_the_fence_stops_everything_until_it_is_asked_for(stet):
    stet.write("d.md", DOCUMENT)
    done = stet.run("apply", "-", "--only", "Cache", "--json", stdin=BOTH, code=3).json
    assert done["changeId"] is None
    assert [held["startLine"] for held in done["heldBack"]] == [9]
    assert stet.read("d.md") == DOCUMENT

    stet.run("apply", "--last", code=3)
    assert stet.read("d.md") == DOCUMENT.replace("Redis", "Valkey")
    stet.run("apply", "--last", "--held-back")
    assert stet.read("d.md") == DOCUMENT.replace("Redis", "Valkey").replace("Kafka", "NATS")
    assert "no previewed" in stet.run("apply", "--last", code=2).err


def test_the_keep_flag_holds_a_change_back_and_says_why(stet):
    stet.write("d.md", DOCUMENT)
    done = stet.run("apply", "-", "--only", "Design", "--keep", "Queue", "--json", stdin=BOTH, code=3).json
    assert [held["reason"] for held in done["heldBack"]] == ["Queue is marked KEEP AS-IS"]


def test_an_unknown_block_names_the_nearest(stet):
    stet.write("d.md", DOCUMENT)
    assert "Cache" in stet.run("apply", "-", "--only", "Cashe", stdin=BOTH, code=2).err


def test_the_diff_of_a_dry_run_is_one_that_git_applies(stet):
    stet.write("d.md", DOCUMENT)
    stet.write("gone.txt", "bye")
    reply = BOTH + begin_patch("*** Add File: a b/new.txt\n+hello\n", "*** Delete File: gone.txt\n")
    diff = stet.run("apply", "-", "--dry-run", "--json", stdin=reply).json["diff"]
    assert stet.read("d.md") == DOCUMENT
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=stet.root, env=stet.env, check=True)
    edited = DOCUMENT.replace("Redis", "Valkey").replace("Kafka", "NATS")
    assert stet.tree() == {"d.md": edited.encode(), "a b/new.txt": b"hello\n"}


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


def test_typing_after_the_preview_is_kept(stet):
    stet.write("d.md", DOCUMENT)
    stet.run("apply", "-", "--dry-run", stdin=BOTH)
    stet.write("d.md", "Typed.\n\n" + DOCUMENT)
    stet.run("apply", "--last")
    assert stet.read("d.md") == "Typed.\n\n" + DOCUMENT.replace("Redis", "Valkey").replace("Kafka", "NATS")


def test_typing_on_a_previewed_line_is_never_overwritten(stet):
    stet.write("d.md", DOCUMENT)
    stet.run("apply", "-", "--dry-run", stdin=BOTH)
    typed = DOCUMENT.replace("sessions", "tokens")
    stet.write("d.md", typed)
    assert "edited near line 5" in stet.run("apply", "--last", code=1).err
    assert stet.read("d.md") == typed


def test_a_new_syntax_error_is_refused_unless_checks_are_off(stet):
    stet.write("a.py", "def f():\n    return 1\n")
    reply = search_replace("a.py", "    return 1\n", "    return (1\n")
    assert stet.run("apply", "-", "--json", stdin=reply, code=1).json["error"]["edits"][0]["code"] == "syntax_error"
    stet.run("apply", "-", "--no-check", stdin=reply)
    assert stet.read("a.py") == "def f():\n    return (1\n"


def test_a_symlink_stays_a_symlink(stet):
    stet.write("real.txt", "old\n")
    (stet.root / "link.txt").symlink_to("real.txt")
    stet.run("apply", "-", stdin=search_replace("link.txt", "old\n", "new\n"))
    stet.run("apply", "-", stdin=begin_patch("*** Delete File: link.txt\n"), code=1)
    assert (stet.root / "link.txt").is_symlink()
    assert stet.read("real.txt") == "new\n"


@pytest.mark.parametrize("name", ["../out.txt", "up/out.txt", ".git/hooks/pre-commit", "stet.yaml"])
def test_a_path_that_is_not_the_projects_is_refused(stet, name):
    (stet.root / "up").symlink_to("..")
    stet.run("apply", "-", stdin=json.dumps({"file_path": name, "old_string": "", "new_string": "x\n"}), code=1)
    assert not (stet.root / name).exists()


def test_a_read_only_file_stops_the_whole_write(stet):
    stet.write("a.txt", "old\n")
    stet.write("b.txt", "old\n").chmod(0o444)
    reply = search_replace("a.txt", "old\n", "new\n") + search_replace("b.txt", "old\n", "new\n")
    assert "b.txt is read-only" in stet.run("apply", "-", stdin=reply, code=2).err
    assert stet.tree() == {"a.txt": b"old\n", "b.txt": b"old\n"}


def test_binary_and_oversized_files_are_named(stet):
    stet.write("logo.png", b"old\n\0")
    os.truncate(stet.write("big.txt", ""), 64 * 2**20 + 1)
    assert "binary" in stet.run("apply", "-", stdin=search_replace("logo.png", "old\n", "new\n"), code=2).err
    assert "64 MiB" in stet.run("apply", "-", stdin=search_replace("big.txt", "old\n", "new\n"), code=2).err


def test_control_characters_cannot_drive_the_terminal(stet):
    stet.write("a.txt", "\x1b]0;title\x07\nold\n")
    done = stet.run("apply", "-", stdin=search_replace("a.txt", "old\n", "\x1b[2Jnew\u009b\n"))
    assert not set(done.out + done.err) & set("\x1b\x07\u009b")
    assert "\x1b[2Jnew" in stet.read("a.txt")
