"""What the server offers, and how it saves."""

from urllib.parse import quote

import pytest

TEXT = "one é\r\ntwo\nthree\r\n\r\nfive"


def open_file(server, path, status=200):
    return server.get(f"/api/file?path={quote(path)}", status)


def save(server, file, text, status=200, **more):
    return server.put("/api/file", status, path=file["path"], revision=file["revision"], text=text, **more)


@pytest.mark.parametrize("in_git", [False, True])
def test_only_plain_files_inside_the_folder_are_offered(stet, server, in_git):
    hidden = [".env", ".notes/a.md", "docs/.draft.md", "build/out.md", "docs/a.log", "server.pem"]
    for name in [*hidden, "docs/a b+c.md"]:
        stet.write(name, "private")
    stet.write(".gitignore", "build/\n*.log\n")
    (stet.home / "outside.md").write_text("private")
    (stet.root / "out.md").symlink_to(stet.home / "outside.md")
    (stet.root / "alias.md").symlink_to(".env")
    if in_git:
        stet.git("init")
    before = stet.tree()

    assert server.get("/api/files")["files"] == ["docs/a b+c.md"]
    assert open_file(server, "docs/a b+c.md")["text"] == "private"
    for name in [*hidden, "out.md", "alias.md", "../home/outside.md", str(stet.home / "outside.md"), "docs/../.env"]:
        open_file(server, name, 404)
        server.put("/api/file", 404, path=name, revision="", text="x", base="private")
        server.post("/api/plans", 404, path=name, message="x")
    for name in [".new.md", "build/new.md", "new.log", "../new.md", ".git/hooks/pre-commit"]:
        server.post("/api/files", 404, path=name)
    assert stet.tree() == before


def test_a_subfolder_keeps_the_ignores_of_its_repository(stet, serve):
    stet.git("init")
    stet.write(".gitignore", "*.log\nscratch/\n")
    for name in ["top.md", "docs/a.md", "docs/a.log", "scratch/b.md"]:
        stet.write(name, "x")
    server = serve("docs")
    assert server.get("/api/files")["files"] == ["a.md"]
    open_file(server, "a.log", 404)
    open_file(server, "../top.md", 404)
    assert serve("scratch").get("/api/files")["files"] == ["b.md"]


def test_creating_never_overwrites(stet, server):
    assert server.post("/api/files", path="essays/new.md", text="Hello")["prose"]
    assert "already exists" in server.post("/api/files", 422, path="essays/new.md")["message"]
    server.post("/api/files", 400, path="folder/")
    assert stet.tree() == {"essays/new.md": b"Hello"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saving_keeps_every_untouched_byte(stet, server, encoding):
    path = stet.write("a.md", TEXT.encode(encoding))
    path.chmod(0o640)
    file = open_file(server, "a.md")
    assert file["text"] == "one é\ntwo\nthree\n\nfive"
    saved = save(server, file, "one é\ntwo!\nthree\nfour\n\nfive")
    assert path.read_bytes() == "one é\r\ntwo!\nthree\r\nfour\r\n\r\nfive".encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640
    assert saved["revision"] == server.get("/api/file/revision?path=a.md")["revision"]


def test_what_a_file_cannot_hold_is_refused(stet, server):
    path = stet.write("a.md", "café".encode("cp1252"))
    assert "😀" in save(server, open_file(server, "a.md"), "café 😀", 422)["message"]
    assert path.read_bytes() == b"caf\xe9"
    stet.write("b.bin", b"\0\1\2")
    assert "binary" in open_file(server, "b.bin", 400)["message"]


def test_a_change_on_disk_is_merged(stet, server):
    stet.write("a.md", "😀 red fox and grey dog\r\n")
    file = open_file(server, "a.md")
    stet.write("a.md", "😀 red fox and brown dog\r\n")
    mine = "😀 crimson fox and grey dog\n"
    assert save(server, file, mine, 409)["kind"] == "stale"
    assert save(server, file, mine, base=file["text"])["incoming"] == [{"from": 19, "to": 23, "insert": "brown"}]
    assert stet.read("a.md") == "😀 crimson fox and brown dog\r\n"
    assert save(server, file, mine, base=file["text"])["incoming"], "a repeated save changes nothing more"
    assert stet.read("a.md") == "😀 crimson fox and brown dog\r\n"


def test_the_same_words_changed_twice_are_left_to_the_user(stet, server):
    path = stet.write("a.md", "red fox\n")
    file = open_file(server, "a.md")
    stet.write("a.md", "grey fox\n")
    assert save(server, file, "blue fox\n", 409, base=file["text"])["kind"] == "needs_user"
    assert stet.read("a.md") == "grey fox\n"
    path.unlink()
    save(server, file, "blue fox\n", 404)
    assert not path.exists()


def test_a_notebook_is_opened_and_saved_as_its_cells(stet, server):
    stored = '{"cells":[{"cell_type":"code","outputs":[1],"source":"r = 2"}],"nbformat":4}'
    stet.write("a.ipynb", stored)
    file = open_file(server, "a.ipynb")
    assert file["text"] == "````python cell\nr = 2\n````\n"
    saved = save(server, file, file["text"].replace("2", "3") + "\n\n")
    assert stet.read("a.ipynb") == stored.replace("2", "3")
    assert saved["revision"] == open_file(server, "a.ipynb")["revision"]


def test_references_come_only_from_the_files_offered(stet, server):
    for name in ["a.py", ".hidden.py", "docs/.old/a.py"]:
        stet.write(name, "def total():\n    return 1\n")
    assert server.post("/api/references", name="total") == {
        "references": [
            {
                "kind": "definition",
                "file": "a.py",
                "line": 1,
                "text": "def total():",
                "block": "total",
                "startLine": 1,
                "endLine": 2,
            }
        ],
        "leftOut": 0,
    }
    server.post("/api/references", 400, name="two words")


def test_a_conflict_keeps_back_only_its_own_words(stet, server):
    stet.write("a.md", "red fox and grey dog\n")
    file = open_file(server, "a.md")
    stet.write("a.md", "white fox and grey dog\n")
    saved = save(server, file, "blue fox and brown dog\n", base=file["text"], mayConflict=True)
    assert saved["conflicts"] == [{"from": 0, "to": 4, "theirs": "white", "was": "red"}]
    assert stet.read("a.md") == "white fox and brown dog\n"


def test_changes_alone_are_saved_once_and_only_at_their_revision(stet, server):
    path = stet.write("a.md", "😀 a\r\nb\r\n".encode())
    revision = open_file(server, "a.md")["revision"]
    body = {"path": "a.md", "revision": revision, "changes": [{"from": 6, "to": 6, "insert": "!"}], "writer": "tab"}
    server.put("/api/file", 400, **body | {"changes": [{"from": 3, "to": 1, "insert": ""}]})
    assert server.put("/api/file", **body, serial=1) == server.put("/api/file", **body, serial=1)
    assert server.put("/api/file", 409, **body, serial=2)["kind"] == "stale"
    assert path.read_bytes() == "😀 a\r\nb!\r\n".encode()


def test_a_lock_takes_the_shortest_name_that_fits_one_block(stet, serve):
    stet.write("docs/a b.md", "# One\n\n## Notes\n\nx\n\n# Two\n\n## Notes\n\ny\n")
    server = serve("docs")
    for block in ["One", "Two > Notes"]:
        locks = server.put("/api/file/locks", path="a b.md", block=block, locked=True)["locks"]
    assert [(lock["block"], len(lock["ranges"])) for lock in locks] == [("One", 1), ("Two > Notes", 1)]
    assert len(server.put("/api/file/locks", path="a b.md", block="One", locked=False)["locks"]) == 1
