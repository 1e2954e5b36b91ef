"""`stet/locks`, and a project for each of the editor's folders."""

DESIGN = "# Design\n\n## Cache\n\nOne hour.\n\n## Queue\n\nTwice 😀\n"
WITH_LOCKS = {"initializationOptions": {"locks": True}}


def locks_in(notification):
    return [
        (lock["kind"], lock["range"]["start"]["line"], lock["range"]["end"]["line"], lock["message"])
        for lock in notification["params"]["locks"]
    ]


def locks_on_opening(client, name, text, **more):
    client.open(name, text, **more)
    return locks_in(client.heard[-2])


def test_locks_follow_the_buffer_and_the_lock_file(stet, start):
    stet.write("design.md", DESIGN)
    stet.run("lock", "design.md:Queue")
    client = start(**WITH_LOCKS)
    assert locks_on_opening(client, "design.md", DESIGN) == [("keep", 6, 8, "Queue is locked by .stetlocks:1")]
    client.change((stet.root / "design.md").as_uri(), 2, {"text": "\n" + DESIGN})
    moved = client.receive("method", "stet/locks")
    assert moved["params"]["version"] == 2
    assert moved["params"]["locks"][0]["range"]["end"] == {"line": 9, "character": 8}
    stet.write(".stetlocks", "add-only *.md\n")
    client.send("workspace/didChangeWatchedFiles", {"changes": []})
    assert locks_in(client.receive("method", "stet/locks")) == [
        ("add-only", 0, 9, "this file is made add-only by .stetlocks:1")
    ]


def test_a_lock_that_is_broken_shows_on_the_whole_file(stet, start):
    client = start(**WITH_LOCKS)
    for name, line, reason in [("a.md", "keep a.md:Gone", "fits no block"), ("b.md", "hold b.md", ".stetlocks")]:
        stet.write(".stetlocks", line + "\n")
        [(*place, message)] = locks_on_opening(client, name, DESIGN)
        assert place == ["keep", 0, 8]
        assert reason in message


def test_a_comment_locks_a_block_of_text_that_has_no_file(start):
    code = "# KEEP AS-IS\ndef one():\n    x = 1\n\n    return x\n\n\ndef two():\n    return 2\n"
    locks = locks_on_opening(start(**WITH_LOCKS), "untitled:Untitled-1", code, languageId="python")
    assert locks == [("keep", 0, 4, "one is marked KEEP AS-IS")]


def test_a_client_that_did_not_ask_hears_nothing_of_locks(stet, start):
    stet.write(".stetlocks", "keep design.md\n")
    client = start(capabilities={})
    client.open("design.md", DESIGN)
    assert [each.get("method") for each in client.heard] == [None, "textDocument/publishDiagnostics"]


def test_each_folder_has_its_own_settings_and_a_broken_one_spoils_no_other(stet, start):
    settings = {"plain": "", "broken": "gadfly: [", "plain/muted": "gadfly: {disable: [clarity]}"}
    folders = [stet.write(f"../{name}/stet.yaml", text).parent.resolve() for name, text in settings.items()]
    client = start(workspaceFolders=[{"uri": folder.as_uri()} for folder in folders])
    assert "stet.yaml" in client.shown()[0]
    assert [len(client.open(folder / "a.md", "We came in order to see.\n")[1]) for folder in folders] == [1, 1, 0]
