"""A file's conversation. tests/web has what a person sees of it."""

import json

import pytest

TEXT = "😀 a = 1\r\n\r\nb = 1\r\n\r\nc = 1\r\n"


def ask(server, turn, message, **more):
    return server.put(f"/api/turns/{turn}", path="a.txt", message=message, **more)["turns"][-1]


def decide(server, changes, fate="accepted", status=200, turn="one"):
    return server.post(f"/api/turns/{turn}/decide", status, path="a.txt", changes=changes, fate=fate)


@pytest.fixture
def turn(stet, server):
    stet.write("a.txt", TEXT.encode())
    return ask(server, "one", 'replace all "1" with "22"')


def test_changes_are_settled_one_by_one_on_any_server(stet, server, serve, turn):
    assert [change["lines"][0]["words"] for change in turn["changes"]] == [
        [{"from": at, "to": at + 1, "insert": "22"}] for at in (7, 14, 21)
    ]
    other = serve()
    decide(server, [0])
    decide(other, [1], "rejected")
    for changes in ([0], [1], [2, 3]):
        decide(other, changes, status=409)
    decide(other, [2])
    assert (stet.root / "a.txt").read_bytes() == "😀 a = 22\r\n\r\nb = 1\r\n\r\nc = 22\r\n".encode()


def test_a_follow_up_leaves_out_what_was_rejected(stet, server, turn):
    decide(server, [1], "rejected")
    refined = ask(server, "two", 'replace "c = 22" with "c = 3"')
    assert [change["added"] for change in refined["changes"]] == ["22", "3"]
    decide(server, [0], status=409)
    decide(server, [0, 1], turn="two")
    assert (stet.root / "a.txt").read_bytes() == "😀 a = 22\r\n\r\nb = 1\r\n\r\nc = 3\r\n".encode()


def test_a_selection_counts_only_in_the_text_that_it_was_made_in(server, turn):
    body = {"path": "a.txt", "message": "x", "selection": {"from": 0, "to": 4}}
    server.put("/api/turns/two", 409, **body, revision="older")
    revision = server.get("/api/thread?path=a.txt")["revision"]
    server.put("/api/turns/two", 400, **body | {"selection": {"from": 900, "to": 999}}, revision=revision)


def test_a_secret_is_not_kept(server, turn):
    token = "ghp_" + "a1B2" * 9
    assert token not in json.dumps(ask(server, "two", f"use {token}"))


def test_history_shows_nothing_of_a_hidden_file(stet, server):
    stet.write(".notes", "private\n")
    stet.run("edit", ".notes", "-m", 'replace "private" with "closed"', "--yes")
    change = server.get("/api/history")["changes"][0]["id"]
    assert server.get(f"/api/history/{change}")["hunks"] == []
