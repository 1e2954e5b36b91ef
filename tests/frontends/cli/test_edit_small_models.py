"""The slips of small models: a wrong number, a mixed-up tool, a prompt that is said again."""

import json

import pytest
from support.editing import block, edit_with, pairs, triage

SHOP = "def price(item):\n    log(item)\n    return item.cents\n\n\ndef tax(item):\n    log(item)\n    return 0\n"


@pytest.fixture(autouse=True)
def shop(stet, model):
    stet.configure(model.config())
    stet.write("shop.py", SHOP)


@pytest.mark.parametrize(
    ("number", "quote", "target"),
    [
        (1, "return 0", "tax"),
        (6, "item.cents", "price"),
        (6, "[1] def price(item):", "price"),
        (71, "return 0", "tax"),
        (6, "log(item)", "tax"),
        (1, "log(item)", "price"),
        (6, "words that are nowhere", "tax"),
        (6, "", "tax"),
    ],
)
def test_words_that_fit_just_one_other_block_correct_a_number(stet, model, number, quote, target):
    model.on("small", triage("MODIFY", block(number, quote=quote)))
    model.on("main", pairs(("shop.py", "item.cents", "item.pence"), ("shop.py", "return 0", "return 1")))
    report = edit_with(stet, "do the one thing", "shop.py", code=3)
    assert [each["target"] for each in report["marks"]] == [target]
    old, new = ("item.cents", "item.pence") if target == "price" else ("return 0", "return 1")
    assert stet.read("shop.py") == SHOP.replace(old, new)


def test_an_addition_at_the_end_is_not_moved_by_its_quote(stet, model):
    model.on("small", triage("ADD", block("end", "ADD", quote="item.cents")))
    model.on("main", pairs(("shop.py", "    return 0\n", "    return 0\n\n\nRATE = 2\n")))
    edit_with(stet, "add a rate", "shop.py")
    assert stet.read("shop.py") == SHOP + "\n\nRATE = 2\n"


def test_a_list_of_tools_before_a_call_is_no_broken_edit(stet, model):
    listed = {"name": "edit_file", "parameters": {"old_string": {"type": "string"}, "new_string": {"type": "string"}}}
    called = {"name": "edit_file", "arguments": {"file_path": "shop.py", "old_string": "cents", "new_string": "pence"}}
    model.on("small", triage("MODIFY", block(1)))
    model.on("main", f"<tools>\n{listed}\n</tools>\n\n<tool_call>\n{json.dumps(called)}\n</tool_call>")
    edit_with(stet, "count in pence", "shop.py")
    assert stet.read("shop.py") == SHOP.replace("cents", "pence")
    assert len(model.requests_to("main")) == 1
