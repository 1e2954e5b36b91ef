"""`stet apply --repair`, and whom a refusal speaks to."""

import pytest
from support.editing import edit, mark, triage
from support.replies import search_replace
from support.scripted_model import Fault

FARM = "import time\n\n\ndef hens():\n    feed(1)\n    collect()\n\n\ndef goats():\n    feed(1)\n    milk()\n"
VAGUE = search_replace("farm.py", "    feed(1)\n", "    feed(2)\n    water()\n")
PLACED = FARM.replace("feed(1)\n    milk", "feed(2)\n    water()\n    milk")


def in_goats(body):
    return search_replace("farm.py", "def goats():\n    feed(1)\n    milk()\n", "def goats():\n" + body)


RIGHT = in_goats("    feed(2)\n    water()\n    milk()\n")


@pytest.fixture
def farm(stet, model):
    stet.configure(model.config())
    stet.write("farm.py", FARM)
    return stet


def repair(stet, *flags, reply=VAGUE, code=0):
    return stet.run("apply", "-", "--repair", *flags, stdin="The goats need more.\n\n" + reply, code=code)


def test_the_model_places_what_was_refused_and_one_undo_takes_all_back(farm, model):
    model.on("main", RIGHT)
    done = repair(farm, reply=search_replace("farm.py", "import time\n", "import os\n") + VAGUE)
    assert farm.read("farm.py") == PLACED.replace("time", "os")
    assert "placed 1 edit" in done.err
    [request] = model.requests_to("main")
    assert "The goats need more." in request.text
    assert "import os\n\n\ndef hens" in request.text
    assert "Edit 2 to farm.py (ambiguous)" in request.text
    farm.run("undo")
    assert farm.read("farm.py") == FARM


def test_no_model_is_asked_without_the_flag_or_without_need(farm, model):
    assert "--repair" in farm.run("apply", "-", stdin=VAGUE, code=1).err
    repair(farm, reply=RIGHT)
    assert model.requests_to("main") == []


@pytest.mark.parametrize("reply", [VAGUE[:-20], VAGUE.replace("farm.py", "barn.py"), "Nothing to do."])
def test_only_a_doubt_about_the_place_goes_to_the_model(farm, model, reply):
    assert "no model was asked" in repair(farm, reply=reply, code=1).err
    assert model.requests_to("main") == []


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (in_goats("    feed(2)\n    water()\n    shear()\n    milk()\n"), "adds `shear()`"),
        (in_goats("    feed(3)\n    water()\n    milk()\n"), "adds `feed(3)`"),
        (in_goats("    feed(2)\n    water()\n"), "removes `milk()`"),
        (in_goats("    feed(2)\n    milk()\n"), "leaves out `water()`"),
        (in_goats("    water()\n    feed(2)\n    milk()\n"), "out of order"),
        (in_goats("    feed(1)\n    feed(2)\n    water()\n    milk()\n"), "keeps `feed(1)`"),
        (in_goats("    feed(2)\n    water()\nmilk()\n"), "`milk()`"),
        (RIGHT + search_replace("farm.py", "    feed(1)\n", "    feed(2)\n    water()\n"), "adds `feed(2)`"),
        (RIGHT + search_replace("new.py", "", "water()\n"), "does more than"),
        ("*** Begin Patch\n*** Delete File: farm.py\n*** End Patch\n", "does more than"),
        (VAGUE, "refused too"),
        ("CANNOT", "cannot tell"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_an_answer_may_only_place_the_lines_of_the_reply(farm, model, answer, why):
    model.on("main", answer)
    done = repair(farm, code=1)
    assert why in done.err
    assert "(ambiguous)" in done.err
    assert farm.tree() == {"farm.py": FARM.encode()}


def test_a_replacement_becomes_no_insertion_and_no_move(farm, model):
    misquoted = search_replace("farm.py", "    collect(eggs)\n", "    sell()\n")
    added = in_goats("    feed(1)\n    milk()\n    sell()\n")
    moved = search_replace("farm.py", "    collect()\n", "") + added
    model.on("main", added, added, moved, moved)
    assert "removes nothing like" in repair(farm, reply=misquoted, code=1).err
    assert "apart from" in repair(farm, reply=misquoted, code=1).err


def test_a_second_try_is_told_what_was_wrong(farm, model):
    model.on("main", in_goats("    feed(2)\n    water()\n"), RIGHT)
    repair(farm)
    assert farm.read("farm.py") == PLACED
    assert "removes `milk()`" in model.requests_to("main")[1].texts("user")[-1]


def test_a_sketch_is_placed_without_its_elisions(farm, model):
    model.on("main", in_goats("    feed(1)\n    milk()\n    water()\n"))
    repair(farm, reply="farm.py\n```\n    # ... existing code ...\n    water()\n    # ... existing code ...\n```\n")
    assert farm.read("farm.py") == FARM + "    water()\n"


def test_the_fence_holds(farm, model):
    model.on("main", RIGHT)
    repair(farm, "--keep", "goats", code=3)
    assert farm.read("farm.py") == FARM


def test_the_syntax_check_holds(farm, model):
    model.on("main", in_goats("    feed((2)\n    milk()\n"))
    repair(farm, reply=search_replace("farm.py", "    feed(1)\n", "    feed((2)\n"), code=1)
    assert farm.read("farm.py") == FARM


def test_a_preview_is_written_later_with_no_second_call(farm, model):
    model.on("main", RIGHT)
    assert "+    water()" in repair(farm, "--dry-run").out
    assert farm.read("farm.py") == FARM
    farm.run("apply", "--last", "--repair", code=2)
    farm.run("apply", "--last")
    assert farm.read("farm.py") == PLACED
    assert len(model.requests_to("main")) == 1


def test_line_ends_stand(farm, model):
    farm.write("farm.py", FARM.replace("\n", "\r\n"))
    model.on("main", RIGHT)
    repair(farm)
    assert farm.read("farm.py") == PLACED.replace("\n", "\r\n")


def test_with_no_model_the_refusal_stands(stet):
    stet.write("farm.py", FARM)
    done = repair(stet, code=1)
    assert "--repair needs a model" in done.err
    assert "(ambiguous)" in done.err


def test_a_model_that_fails_writes_nothing(farm, model):
    model.on("main", Fault(401))
    assert "401" in repair(farm, code=4).err
    assert farm.read("farm.py") == FARM


def test_a_script_gets_words_for_its_model_and_a_person_does_not(farm):
    assert "Send the whole reply again" in farm.run("apply", "-", "--json", stdin=VAGUE, code=1).out
    said = farm.run("apply", "-", stdin=VAGUE, code=1).err
    assert "whole reply" not in said
    assert "show this to the model that wrote it" in said


def test_one_who_never_saw_the_reply_is_not_told_to_mend_it(farm, model):
    model.on("small", triage("MODIFY"))
    model.on("main", search_replace("farm.py", "    plough()\n", "    sow()\n"))
    said = farm.run("edit", "farm.py", "-m", "sow", "--yes", code=1).err
    assert "Try again, or make this change by hand." in said
    assert "whole reply" not in said


def test_an_echo_of_the_prompt_is_not_written(stet, model):
    text = "# Farm\n\n## Hens\n\nSix hens.\n\n## Bees\n\nTwo hives.\n"
    stet.configure(model.config())
    stet.write("farm.md", text)
    model.on("small", triage("MODIFY", mark("MODIFY", "## Bees", "Three hives now")))

    def echo(request):
        listed = next(line for line in request.texts("user")[0].splitlines() if "Three hives now" in line)
        return search_replace("farm.md", "Two hives.\n", f"Three hives.\n\n{listed}\n")

    model.on("main", echo)
    assert "a line of the prompt" in str(edit(stet, "farm.md", "one more hive", code=1))
    assert stet.read("farm.md") == text


@pytest.mark.parametrize(("others", "is_suggested"), [([], True), (["lib/src/farm.py"], False)])
def test_a_file_is_suggested_if_only_one_ends_as_the_path_does(stet, others, is_suggested):
    for name in ["app/src/farm.py", "old/farm.py", *others]:
        stet.write(name, FARM)
    said = stet.run("apply", "-", stdin=RIGHT.replace("farm.py", "src/farm.py"), code=1).err
    assert ("is app/src/farm.py meant?" in said) == is_suggested


def test_a_path_that_starts_with_the_name_of_the_root_makes_no_second_tree(stet):
    stet.write("src/farm.py", FARM)
    reply = search_replace(f"{stet.root.name}/src/barn.py", "", "HAY = 1\n")
    assert "is src/barn.py meant?" in stet.run("apply", "-", stdin=reply, code=1).err
