"""Where an annotator's words land, however it spells them and however the file was saved."""

import random

import pytest
from support.editing import BASS, DESIGN, HATS, KICK, QUIET_KICK, SONG, block, edit, mark, swap, triage, whole
from support.scripted_model import APIS, call

CLASS = """SETTINGS = {"type": "DELETE", "marks": []}


class Cache:
    @property
    def size(self):
        return 0

    def clear(self):
        self.items = {}
        self.hits = {}
"""
GO = "package a\n\n// One is one.\nfunc One() int {\n\treturn 1\n}\n\nfunc Two() int {\n\treturn 2\n}\n"


def above(text, line, comment):
    return text.replace(line, f"{comment}\n{line}", 1)


@pytest.mark.parametrize(
    ("name", "text", "reply", "lines"),
    [
        ("a.py", CLASS, above(CLASS, "    @property", "    # MODIFY THIS: count the items"), (5, 7)),
        ("a.py", CLASS, above(CLASS, "        self.hits", "// MODIFY THIS: reset to zero"), (11, 11)),
        ("a.py", CLASS, "def clear(self):  # MODIFY THIS: also log it\n", (9, 11)),
        ("a.py", CLASS, triage("MODIFY", mark("modify this", "Cache.size")), (5, 7)),
        ("a.py", CLASS, triage("MODIFY", mark("MODIFY", "= {}")), (9, 11)),
        (
            "a.py",
            CLASS,
            {"annotations": [{"directive": "MODIFY THIS", "lineNumber": 9, "reason": "also log it"}]},
            (9, 11),
        ),
        ("a.py", CLASS, triage("MODIFY", block(11)), (9, 11)),
        ("a.py", CLASS, triage("MODIFY", block("[6] def size(self):")), (5, 7)),
        ("a.py", CLASS, triage("MODIFY", block("6-9")), (5, 11)),
        ("a.py", CLASS, triage("MODIFY", block("Cache.clear")), (9, 11)),
        ("a.py", CLASS, triage("MODIFY", block("all")), (1, 11)),
        ("a.md", DESIGN, triage("MODIFY", block(16)), (16, 22)),
        ("a.md", DESIGN, triage("MODIFY", block(18)), (18, 18)),
        ("a.go", GO, above(GO, "// One is", "// MODIFY THIS: return eleven"), (3, 6)),
        ("a.go", GO, "Sure:\n```go\n// ...\n// DELETE THIS: it is unused\nfunc Two() int {\n// ...\n```", (8, 10)),
        ("a.md", DESIGN, "// MODIFY THIS: a newer version\n- **Technology**: Redis 7.0\n", (19, 19)),
        ("a.md", DESIGN, "<!-- MODIFY THIS: a better purpose -->\n- **Purpose**: Holds the latest status\n", (18, 18)),
        ("a.md", DESIGN, triage("MODIFY", mark("MODIFY", "## redis cache")), (16, 22)),
        ("a.md", DESIGN, triage("MODIFY", mark("MODIFY", "a burst never slows a look‑up")), (5, 6)),
        ("a.yaml", "a:\n  b: 1\nc:\n  d: 2\n", "a:\n  b: 1\n# MODIFY THIS: double the value\nc:\n  d: 2\n", (3, 4)),
        ("a.json", '{\n"a": 1,\n"b": 2\n}\n', '{\n"a": 1,\n// MODIFY THIS: double the value\n"b": 2\n}\n', (3, 3)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 8 else "",
)
def test_a_mark_covers_its_block(stet, model, name, text, reply, lines):
    stet.configure(model.config())
    stet.write(name, text.replace("\n", "\r\n"))
    model.on("small", reply)
    model.on("main", whole(text, name).replace("```", "````"))
    result = edit(stet, name, "tweak it")
    assert [(each["startLine"], each["endLine"]) for each in result["marks"]] == [lines]
    assert result["type"] == "MODIFY"


SAVED = {
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").rstrip().encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "no-final-newline": lambda text: text.rstrip().encode(),
    "cp1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_any_saved_form_gives_the_same_edits(stet, model, saved):
    stet.configure(model.config())
    title, clap = "// café\n\n", '$: sound("cp")\n'
    path = stet.write("song.strudel", saved(title + SONG))
    for marks, after in [
        (triage("ADD", mark("ADD", "")), SONG + clap),
        (triage("MODIFY", mark("MODIFY", KICK)), QUIET_KICK + HATS + BASS + clap),
        (triage("DELETE", mark("DELETE", clap)), QUIET_KICK + HATS + BASS),
    ]:
        model.on("small", marks)
        model.on("main", whole(title + after))
        edit(stet, "song.strudel", "do it")
        assert path.read_bytes() == saved(title + after)


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("plain", [False, True])
def test_every_wire_format_with_and_without_tools(stet, model, api, plain):
    stet.configure(model.config(api, tools=not plain, structuredOutput=not plain))
    stet.write("song.strudel", SONG)
    model.on("small", triage("MODIFY", mark("MODIFY", KICK)))
    pair = call("edit_file", file_path="song.strudel", old_string=KICK, new_string=QUIET_KICK)
    model.on("main", swap(KICK, QUIET_KICK) if plain else pair)
    edit(stet, "song.strudel", "lower the kick")
    assert stet.read("song.strudel") == QUIET_KICK + HATS + BASS
    assert ("<<<<<<< SEARCH" in model.requests[-1].text) == plain


@pytest.mark.parametrize(
    ("name", "before", "reply", "after"),
    [
        ("a.md", "# A\n\n<!-- ADD NEW CODE BELOW: greet -->\n\n# B\n", "# A\n\nHello.\n\n# B\n", None),
        ("a.py", "a = 1\n# ADD NEW CODE BELOW: b\nc = 3\n", swap("c = 3\n", "b = 2\nc = 3\n"), "a = 1\nb = 2\nc = 3\n"),
        ("a.py", "a = 1\n# ADD NEW CODE BELOW: b\n", swap("a = 1\n", "a = 1\nb = 2\n"), "a = 1\nb = 2\n"),
        (
            "a.sql",
            "-- MODIFY THIS: two\nSELECT 1;\nSELECT 3;\n",
            "-- MODIFY THIS: two\nSELECT 2;\nSELECT 3;\n",
            "SELECT 2;\nSELECT 3;\n",
        ),
        ("a.c", "int a;\n/* REWRITE ENTIRE PATTERN: long */\nint b;\nint c;\n", "int a;\nlong b;\nint c;\n", None),
    ],
    ids=["markdown", "between", "last", "echoed", "rewrite"],
)
def test_typed_directives_in_each_syntax(stet, model, name, before, reply, after):
    stet.configure(model.config())
    stet.write(name, before)
    model.reply(reply if "SEARCH" in reply else "Here is the whole file:\n\n" + whole(reply, name))
    edit(stet, name, "")
    assert stet.read(name) == (after or reply)


def test_whatever_the_main_model_does_closed_lines_stand(stet, model):
    stet.configure(model.config())
    lines, choose = [f'$: sound("bd:{number}")\n' for number in range(8)], random.Random(6)
    for _ in range(25):
        stet.write("song.strudel", "".join(lines))
        target = choose.randrange(len(lines))
        model.on("small", triage("MODIFY", mark(choose.choice(["MODIFY", "DELETE"]), lines[target])))
        fates = [[line, line, line, "", line[:-1] + ".fast(2)\n", line + HATS] for line in lines]
        model.on("main", "DESIGN_DOC_UPDATE:\n" + "".join(map(choose.choice, fates)))
        stet.run("edit", "song.strudel", "-m", "faster", "--yes", code=None)
        after = stet.read("song.strudel")
        assert after.startswith("".join(lines[:target])) and after.endswith("".join(lines[target + 1 :]))
