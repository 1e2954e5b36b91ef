import json

import pytest

TEXT = "# Café\r\n\r\nthe camera moves. the camera turns.\r\nFocus on the “camera” lens for 30 seconds.\r\n"


def locate(stet, *arguments, code=0):
    return stet.run("locate", "notes.md", *arguments, "--json", code=code).json


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (b"\xef\xbb\xbf", "utf-8"),
        (b"\xff\xfe", "utf-16-le"),
        (b"\xfe\xff", "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_offsets_are_bytes_of_the_file_as_stored(stet, bom, encoding):
    stored = bom + TEXT.encode(encoding)
    stet.write("notes.md", stored)
    found = locate(stet, "--quote", 'turns. Focus on the "camera"')
    assert found["status"] == "normalized"
    assert stored[found["start"] : found["end"]].decode(encoding) == "turns.\r\nFocus on the “camera”"
    second = stored.index("camera turns".encode(encoding))
    assert locate(stet, "--quote", "camera", "--near", second)["start"] == second


def test_a_refusal_exits_with_1_and_lists_the_candidates(stet):
    stet.write("notes.md", TEXT)
    answer = locate(stet, "--quote", "camera", code=1)
    assert (answer["status"], answer["start"], answer["end"], answer["confidence"]) == ("ambiguous", None, None, 0)
    assert [candidate["startLine"] for candidate in answer["candidates"]] == [3, 3, 4]
    shown = stet.run("locate", "notes.md", "--quote", "Focus on the camera lens for 45 seconds", code=1).out
    assert "a number in the quote differs from the text on line 4" in shown
    assert "notes.md:4: Focus on" in shown


def test_a_batch_gives_a_line_for_each_query(stet):
    stet.write("notes.md", TEXT)
    queries = [{"exact": "camera", "suffix": " turns", "near": None}, {"quote": ""}, {"quote": "tripod"}]
    lines = "\ufeff" + "\r\n\r\n".join(map(json.dumps, queries))
    answers = map(json.loads, stet.run("locate", "notes.md", "--batch", "-", stdin=lines).out.splitlines())
    assert [(answer["status"], answer.get("reason")) for answer in answers] == [
        ("exact", None),
        ("missing", "empty_quote"),
        ("missing", "not_found"),
    ]


@pytest.mark.parametrize(
    "queries",
    [
        '[\n  {"quote": "moves"},\n  {\n    "quote": "lens"\n  }\n]\n',
        '```json\n// exported\n{"quote": "moves",},\n# next\n{"quote": "lens"}\n```\n',
    ],
    ids=["array", "pasted"],
)
def test_queries_are_read_as_people_save_them(stet, queries):
    stet.write("notes.md", TEXT)
    answers = stet.run("locate", "notes.md", "--batch", "-", stdin=queries).out.splitlines()
    assert [json.loads(answer)["start"] for answer in answers] == [TEXT.encode().index(w) for w in (b"moves", b"lens")]


@pytest.mark.parametrize(
    ("line", "cause"), [("{", "not valid JSON"), ('{"text": "a"}', '"quote"'), ('{"quote": "a", "near": -1}', '"near"')]
)
def test_a_bad_query_is_named_by_its_line(stet, line, cause):
    stet.write("notes.md", TEXT)
    done = stet.run("locate", "notes.md", "--batch", "-", stdin='{"quote": "a"}\n' + line, code=2)
    assert "line 2" in done.err
    assert cause in done.err
    assert done.out == ""


def test_an_empty_quote_is_a_usage_error(stet):
    stet.write("notes.md", TEXT)
    assert locate(stet, "--quote", " ", code=2)["error"]["message"] == "the quote is empty"


def test_reads_the_text_from_standard_input(stet):
    assert stet.run("locate", "-", "--quote", "b", "--json", stdin="\ufeffa b").json["start"] == 5


def test_answers_for_one_repeated_word_and_for_a_huge_quote(stet):
    stet.write("notes.md", "word " * 60_000)
    assert locate(stet, "--quote", "word", code=1)["status"] == "ambiguous"
    assert locate(stet, "--quote", "word " * 20_000, code=1)["status"] == "ambiguous"
    assert locate(stet, "--quote", "word", "--near", 5000)["start"] == 5000

    long = " ".join(f"item{n}" for n in range(11_000)) + " the very end"
    stet.write("notes.md", f"Start. {long}. Stop.")
    found = locate(stet, "--quote", long.replace("very", "vrey"))
    assert (found["status"], found["start"], found["end"]) == ("fuzzy", 7, 7 + len(long))
