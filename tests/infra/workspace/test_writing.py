"""What a write keeps of a file, and how writers keep out of each other's way."""

import os
import resource
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from compatibility.replay import Peer
from support.replies import begin_patch, search_replace
from support.server import Server
from support.stet import BINARY, TIMEOUT_S

EDIT = search_replace("a.txt", "one\n", "two\n")
SPLIT = "a.txt was split from 1 other hard link, which keeps the old text"
# The owner and user 1234 may read and write, and the file's group may not.
ACL = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHi", *entry) for entry in [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
)


def test_writers_with_other_state_folders_and_roots_lose_nothing(stet):
    """Each change spans two folders, which the writers name in different orders."""
    writers, rounds = range(3), 20
    for name in ("x/a.txt", "x/y/a.txt"):
        stet.write(name, "".join(f"writer {writer} at 0\n\n\n" for writer in writers))

    def loop(writer):
        cwd, names = (stet.root / "x", ["y/a.txt", "a.txt"]) if writer else (stet.root, ["x/a.txt", "x/y/a.txt"])
        for count in range(rounds):
            old, new = (f"writer {writer} at {each}\n" for each in (count, count + 1))
            reply = "".join(search_replace(name, old, new) for name in names)
            stet.run("apply", "-", stdin=reply, cwd=cwd, env={"STET_HOME": str(stet.home / f"state{writer}")})

    with ThreadPoolExecutor(len(writers)) as pool:
        list(pool.map(loop, writers))
    wanted = "".join(f"writer {writer} at {rounds}\n\n\n" for writer in writers).encode()
    assert stet.tree() == {"x/a.txt": wanted, "x/y/a.txt": wanted}


@pytest.mark.parametrize("hard_limit", [200, 2000])
def test_a_change_may_span_more_folders_than_there_are_descriptors(stet, hard_limit):
    names = [f"{number}/a.txt" for number in range(210)]
    for name in names:
        stet.write(name, "one\n")
    subprocess.run(
        [BINARY, "apply", "-"],
        input="".join(search_replace(name, "one\n", "two\n") for name in names).encode(),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (200, hard_limit)),
        cwd=stet.root,
        env=stet.env,
        check=True,
        capture_output=True,
    )
    assert set(stet.tree().values()) == {b"two\n"}


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        pytest.skip(f"the file system has no {name}: {error}")


def metadata(path):
    return path.stat().st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


@pytest.mark.parametrize(
    ("reply", "name_after"),
    [
        (EDIT, "a.txt"),
        (begin_patch("*** Update File: a.txt\n*** Move to: sub/b.txt\n@@\n-one\n+two\n"), "sub/b.txt"),
        (begin_patch("*** Delete File: a.txt\n"), None),
    ],
)
def test_an_acl_and_attributes_survive_a_change_and_its_undo(stet, reply, name_after):
    path = stet.write("a.txt", "one\n")
    set_attribute(path, "system.posix_acl_access", ACL)
    set_attribute(path, "user.note", b"\0\xff1\0")
    set_attribute(path, "user.empty", b"")
    before = metadata(path)
    for forward in (["apply", "-"], ["redo"]):
        stet.run(*forward, stdin=reply)
        assert name_after is None or metadata(stet.root / name_after) == before
        stet.run("undo")
        assert metadata(path) == before


def test_a_file_gains_no_acl_from_its_folder(stet):
    path = stet.write("a.txt", "one\n")
    set_attribute(stet.root, "system.posix_acl_default", ACL)
    before = metadata(path)
    stet.run("apply", "-", stdin=EDIT)
    assert metadata(path) == before


@pytest.fixture
def linked(stet):
    os.link(stet.write("a.txt", "one\n"), stet.root / "b.txt")


def test_a_split_hard_link_is_noted_in_the_terminal(stet, linked):
    assert stet.run("apply", "-", stdin=EDIT).err.count(SPLIT) == 1
    assert (stet.read("a.txt"), stet.read("b.txt")) == ("two\n", "one\n")
    os.link(stet.root / "a.txt", stet.root / "c.txt")
    assert SPLIT in stet.run("undo").err
    assert "hard link" not in stet.run("redo").err


def test_a_split_hard_link_is_noted_in_json(stet, linked):
    stet.run("apply", "-", "--dry-run", stdin=EDIT)
    assert stet.run("apply", "--last", "--json").json["notices"] == [SPLIT]


def test_a_split_hard_link_is_noted_over_mcp(stet, linked):
    with Peer(stet, "mcp") as peer:
        answer = peer.request("tools/call", {"name": "apply", "arguments": {"reply": EDIT}})
    assert SPLIT in answer["result"]["content"][0]["text"]


def test_a_split_hard_link_is_noted_over_http(stet, linked):
    server = Server(stet)
    try:
        revision = server.get("/api/file?path=a.txt")["revision"]
        saved = server.send("PUT", "/api/file", {"path": "a.txt", "text": "two\n", "revision": revision})
        assert saved.json["notices"] == [SPLIT]
        os.link(stet.root / "a.txt", stet.root / "c.txt")
        plan = server.post("/api/plans", path="a.txt", message='Change "two" to "three"')
        proposal = server.post(f"/api/plans/{plan['id']}/generate")["proposal"]
        assert server.post(f"/api/proposals/{proposal['id']}/commit")["notices"] == [SPLIT]
    finally:
        server.stop()


@pytest.fixture
def mounted(stet):
    """Runs a script in which $0 is Stet, and a.txt is a mount of the file `source` in the home folder."""
    stet.write("a.txt", "")
    (stet.home / "source").write_text("one\nand a long tail\n")

    def run(script, stdin=""):
        command = ["unshare", "-rm", "sh", "-c", f"mount --bind ~/source a.txt && {script}", BINARY]
        options = {"capture_output": True, "text": True, "timeout": TIMEOUT_S}
        return subprocess.run(command, cwd=stet.root, env=stet.env, input=stdin, **options)

    if run("true").returncode != 0:
        pytest.skip("a file cannot be mounted here")
    return run


def test_a_mounted_file_is_edited_in_place(stet, mounted):
    assert mounted('"$0" apply -', EDIT).returncode == 0
    assert (stet.home / "source").read_text() == "two\nand a long tail\n"
    assert mounted('"$0" undo').returncode == 0
    assert (stet.home / "source").read_text() == "one\nand a long tail\n"
    assert stet.tree() == {"a.txt": b""}


def test_a_mounted_file_that_was_left_half_written_is_put_back(stet, mounted):
    kill = "strace -o /dev/null -P a.txt -e inject=ftruncate:signal=KILL"
    mounted(f'{kill} "$0" apply -', search_replace("a.txt", "one\nand a long tail\n", "two\n"))
    assert (stet.home / "source").read_text() == "two\nand a long tail\n"
    assert "was rolled back" in mounted('"$0" log').stderr
    assert (stet.home / "source").read_text() == "one\nand a long tail\n"


def test_a_preview_of_a_file_whose_name_is_not_utf8_can_be_applied(stet):
    name = os.fsdecode(b"caf\xe9.txt")
    stet.move_to(stet.home / os.fsdecode(b"d\xe9j\xe0"))
    stet.write(name, "one\n")
    stet.run("edit", name, "-m", 'Change "one" to "two"', "--dry-run")
    stet.run("apply", "--last")
    assert stet.tree() == {name: b"two\n"}
    stet.run("undo")
    assert stet.tree() == {name: b"one\n"}
