"""Encodings from command to disk. What is guessed, and how bytes are kept, is in tests/core/text."""

import json

import pytest
from support.replies import search_replace
from support.reviews import commit, opinion, prompt, seat

SHORT = "Привет\nold\n"


def stored(text):
    return text.encode("cp1251")


def test_a_doubt_names_the_flag_and_the_flag_settles_it(stet):
    stet.write("a.txt", stored(SHORT))
    reply = search_replace("a.txt", "old\n", "мир\n")
    assert "--encoding" in stet.run("apply", "-", stdin=reply, code=1).err
    stet.run("apply", "-", "--encoding", "cp1251", stdin=reply)
    assert stet.tree() == {"a.txt": stored("Привет\nмир\n")}
    assert "iconv -l" in stet.run("outline", "a.txt", "--encoding", "klingon", code=2).err


def test_a_preview_keeps_the_encoding_that_was_named(stet):
    stet.write("a.txt", "old\n")
    stet.run("edit", "a.txt", "-m", 'replace "old" with "мир"', "--encoding", "cp1251", "--dry-run")
    stet.run("apply", "--last")
    assert stet.tree() == {"a.txt": stored("мир\n")}


@pytest.mark.parametrize(
    ("name", "line"),
    [(".gitattributes", "*.txt working-tree-encoding=CP1252"), (".editorconfig", "[*]\ncharset=latin1")],
)
def test_a_declaration_holds_for_ascii_files_and_new_ones(stet, name, line):
    stet.write(name, line)
    stet.write("a.txt", "old\n")
    stet.run("apply", "-", stdin=search_replace("a.txt", "old\n", "é\n") + search_replace("b.txt", "", "è\n"))
    assert (stet.tree()["a.txt"], stet.tree()["b.txt"]) == (b"\xe9\n", b"\xe8\n")


@pytest.mark.parametrize(
    ("name", "head", "encoding"),
    [
        ("a.py", "#!/bin/python\n# -*- coding: latin-1 -*-\n", "latin-1"),
        ("a.rb", "# encoding: cp850\n", "cp850"),
        ("a.py", "# coding: latin-1\n# ½\n", "utf-8"),
        ("a.py", "x = 1  # coding: latin-1\n", "utf-8"),
        ("a.xml", '<?xml version="1.0" encoding="ISO-8859-2"?>\n', "iso8859-2"),
        ("a.html", '<!doctype html>\n<meta charset="iso-8859-1">\n', "cp1252"),
        ("a.tex", "% A paper\n\\documentclass{book}\n\\usepackage[latin1]{inputenc}\n", "latin-1"),
        ("a.md", 'Write `<meta charset="iso-8859-1">`.\n', "utf-8"),
    ],
)
def test_a_file_may_declare_its_own(stet, name, head, encoding):
    stet.write(name, (head + "old\n").encode(encoding))
    stet.run("apply", "-", stdin=search_replace(name, "old\n", "café\n"))
    assert stet.tree() == {name: (head + "café\n").encode(encoding)}


def test_undo_after_later_typing_brings_back_a_stray_byte(stet):
    before = "it’s\n".encode() + b"caf\xe9 old\n\none\n\ntwo\n"
    path = stet.write("a.txt", before)
    stet.run("apply", "-", stdin=search_replace("a.txt", "caf\ufffd old\n", "gone\n"))
    path.write_bytes(path.read_bytes() + b"three\n")
    stet.run("undo")
    assert path.read_bytes() == before + b"three\n"


def test_locate_counts_stored_bytes_and_search_follows_the_flag(stet):
    data = "日本語 the kiln ソフト\n".encode("iso2022_jp")
    stet.write("a.txt", data)
    found = stet.run("locate", "a.txt", "--quote", "the kiln", "--encoding", "iso-2022-jp", "--json").json
    assert data[found["start"] : found["end"]] == b"the kiln"
    stet.run("search", "kiln")
    assert "日本語" in json.dumps(
        stet.run("search", "kiln", "--encoding", "iso-2022-jp", "--json").json, ensure_ascii=False
    )


def test_git_keeps_a_declared_file_as_utf8_and_review_and_locks_know(stet, model):
    seat(stet, model, first=opinion())
    commit(stet, {".gitattributes": "*.md working-tree-encoding=CP1251\n", "a.md": stored("# Да\n\nнет\n")})
    stet.write(".stetlocks", "add-only a.md\n")
    stet.run("apply", "-", stdin=search_replace("a.md", "нет\n", "нет\n\n# Ещё\n\nмир\n"))
    assert "+мир" in prompt(stet)
    stet.run("apply", "-", stdin=search_replace("a.md", "нет\n", "new\n"), code=3)
