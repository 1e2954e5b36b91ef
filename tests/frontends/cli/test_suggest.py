import pytest

TEXT = "the camera moves. the camera turns.\r\nfocus on the camera lens, very\r\nslowly."


def offer(*texts, category="clarity"):
    return {"suggestions": [{"text": text, "category": category, "explanation": "Clearer."} for text in texts]}


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    stet.write("a.txt", TEXT)


def texts(done):
    return [each["text"] for each in done.json["suggestions"]]


def test_the_pick_is_from_the_list_shown_and_lands_after_the_text_moved(stet, model):
    model.reply(offer("macro", "zoom"), offer("other", "words"))
    highlight = ["a.txt", "--quote", "camera", "--prefix", "on  the  ", "--suffix", "  lens"]
    assert "2. zoom" in stet.run("suggest", *highlight).out
    stet.write("a.txt", "A camera. " + TEXT)
    stet.run("suggest", *highlight, "--pick", "2")
    assert stet.read("a.txt") == "A camera. " + TEXT.replace("camera lens", "zoom lens")
    assert len(model.requests) == 1


def test_a_pick_is_held_back_by_a_lock(stet, model):
    model.reply(offer("macro", "zoom"))
    stet.run("suggest", "a.txt", "--quote", "lens")
    stet.run("lock", "a.txt")
    stet.run("suggest", "a.txt", "--quote", "lens", "--pick", "1", code=3)
    assert stet.read("a.txt") == TEXT


def test_on_a_terminal_it_asks_which(stet, model):
    model.reply(offer("at a crawl"))
    terminal = stet.terminal("suggest", "a.txt", "--quote", "very slowly")
    terminal.expect_exact("Use which?")
    terminal.send("1")
    terminal.expect_exact("stet undo")
    assert stet.read("a.txt") == TEXT.replace("very\r\nslowly", "at a crawl")


def test_a_thousand_characters_go_on_each_side(stet, model):
    stet.write("a.txt", "é" * 1500 + " the middle " + "字" * 1500)
    model.reply(offer("the centre"))
    stet.run("suggest", "a.txt", "--quote", "the middle")
    assert (model.requests[0].text.count("é"), model.requests[0].text.count("字")) == (999, 999)


def test_duplicates_go_and_one_category_is_limited_but_not_emptied(stet, model):
    reply = offer("pans", "Pans ", "moves", "glides", "drifts", "tracks", "rolls")
    model.reply(reply)
    assert texts(stet.run("suggest", "a.txt", "--quote", "moves", "--json")) == ["pans", "glides", "drifts"]
    reply["suggestions"] += offer("lurches", category="tone")["suggestions"]
    assert texts(stet.run("suggest", "a.txt", "--quote", "moves", "--json"))[-1] == "lurches"


@pytest.mark.parametrize("quote", ["a tripod", "camera", " "])
def test_a_highlight_without_one_place_is_an_error(stet, model, quote):
    assert stet.run("suggest", "a.txt", "--quote", quote, "--pick", "1", "--json", code=1).json["error"]["hint"]
    assert (stet.read("a.txt"), model.requests) == (TEXT, [])


def test_bad_replies_bad_picks_and_no_model(stet, model):
    model.reply("No.", offer("moves"), offer("pans"))
    stet.run("suggest", "a.txt", "--quote", "moves", code=4)
    stet.run("suggest", "a.txt", "--quote", "moves", code=4)
    assert "1 to 1" in stet.run("suggest", "a.txt", "--quote", "moves", "--pick", "2", code=2).err
    assert "stet init" in stet.run("suggest", "a.txt", "--quote", "moves", "--provider", "builtin", code=2).err


def test_no_part_of_a_secret_is_sent_where_the_context_is_cut(stet, model):
    stet.write("a.txt", "ghp_" + "a1B2c3D4e5F6" * 3 + " " + "x" * 980 + " moves")
    model.reply(offer("pans"))
    stet.run("suggest", "a.txt", "--quote", "moves")
    assert "D4e5F6" not in model.requests[0].text


WRAPPED = """\
The survey ran for thirty whole weeks in
the spring, and it was big. Nobody had
expected that.

> - A quoted item that says it was huge
>   and then goes on.
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("quote", "wording", "wrapped"),
    [
        ("it was big", "it drew far more answers than all the earlier ones", None),
        ("weeks in the spring", "weeks, at the very start of the spring", None),
        ("it was huge", "it was huge - much larger than any other", "it was\n>   huge - much larger than any other"),
    ],
)
def test_a_wording_is_wrapped_as_the_file_is(stet, model, ending, quote, wording, wrapped):
    stet.write("a.md", WRAPPED.replace("\n", ending))
    model.reply(offer(wording))
    stet.run("suggest", "a.md", "--quote", quote, "--pick", "1")
    written = stet.read("a.md")
    assert written.count("\n") == written.count(ending)
    written = written.replace(ending, "\n")
    assert wrapped in written if wrapped else wording in " ".join(written.split())
    assert max(map(len, written.splitlines())) <= 40
    assert written.startswith("The survey ran for thirty whole") and "Nobody had\nexpected that.\n" in written


def test_a_file_with_a_sentence_on_each_line_is_not_wrapped(stet, model):
    stet.write("a.md", "It was big.\nNobody knew.\n")
    model.reply(offer("far larger than anyone had dared to hope"))
    stet.run("suggest", "a.md", "--quote", "big", "--pick", "1")
    assert stet.read("a.md") == "It was far larger than anyone had dared to hope.\nNobody knew.\n"
