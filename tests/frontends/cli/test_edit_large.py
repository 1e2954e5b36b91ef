"""What a change to one section of a long document costs. Run with -s to see the figures."""

import random

import pytest
from support.editing import DESIGN, block, edit, mark, tool, tools, triage, whole
from support.scripted_model import Fault, call

CACHE = DESIGN[DESIGN.index("### Redis Cache") : DESIGN.index("### Tracking Database")] + (
    "Each node keeps its own pool of connections, and gives up on a slow one after a fifth of a second. " * 7 + "\n\n"
)
REQUEST = "Change Redis to Memcached in the caching section"


def long_document(size):
    """Sections of about 1 KB, in words that the request shares."""
    words, choose = DESIGN.replace("#", "").replace("-", "").replace("Redis", "the section").split(), random.Random(1)
    sections = []
    while sum(map(len, sections)) < size:
        number = len(sections)
        paragraphs = "".join(" ".join(choose.choices(words, k=50)) + ".\n\n" for _ in range(3))
        sections.append(f"{'###' if number % 8 else '##'} Notes on service {number}\n\n{paragraphs}")
    sections.insert(len(sections) * 2 // 3, CACHE)
    return "# Design\n\n" + "".join(sections)


@pytest.mark.parametrize("kilobytes", [50, 500])
def test_tokens_for_one_section(stet, model, kilobytes):
    text = long_document(kilobytes * 1000)
    stet.configure(model.config())
    stet.write("design.md", text)
    stet.write("notes.md", "# Caching\n\nMemcached has no persistence, unlike Redis.\n")
    number = text[: text.index("### Redis Cache")].count("\n") + 1
    model.on("small", triage("MODIFY", block(number, quote="Redis Cache", reason="Replace Redis with Memcached")))
    update = tool("update", "### Redis Cache", find_text="Redis", replace_text="Memcached")
    model.on("main", call("edit_document", **tools(update, explanation="Changed the cache from Redis to Memcached.")))
    edit(stet, "design.md", REQUEST)
    assert stet.read("design.md") == text.replace("Redis", "Memcached")
    assert all("Redis 7.0" in request.text for request in model.requests)
    small, main = [(request.size + request.reply_size) / 4 for request in model.requests]
    print(f"\n{kilobytes} KB: small model {small:.0f} tokens, main model {main:.0f}, a rewrite {len(text) / 2:.0f}")
    assert small + main <= 2455


def test_one_section_is_not_taken_for_the_whole_document(stet, model):
    text = long_document(50_000)
    stet.configure(model.config())
    stet.write("design.md", text)
    model.on("small", Fault(500))
    model.on("main", "DESIGN_DOC_UPDATE:\n" + whole(CACHE.replace("Redis", "Memcached"), ""))
    edit(stet, "design.md", REQUEST, code=3)
    assert len(stet.read("design.md")) > len(text) - 2000


def test_a_long_code_file_is_shown_as_its_marked_block_and_imports(stet, model):
    functions = [f"def step_{number}(value):\n    return math.floor(value) + {number}\n" for number in range(4000)]
    stet.configure(model.config())
    stet.write("steps.py", "import math\n\n\n" + "\n\n".join(functions))
    model.on("small", triage("MODIFY", mark("MODIFY", "step_2718")))
    changed = functions[2718].replace("floor", "ceil")
    model.on("main", call("edit_file", file_path="steps.py", old_string=functions[2718], new_string=changed))
    edit(stet, "steps.py", "round up in step_2718")
    assert changed in stet.read("steps.py")
    assert all(functions[2718] in request.text and request.size < 20_000 for request in model.requests)
    assert "import math" in model.requests_to("main")[0].text
