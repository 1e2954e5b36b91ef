"""`stet edit` with no model: literal requests and typed directives."""

import pytest
from support.editing import DESIGN, HATS, KICK, edit

CACHE = DESIGN[DESIGN.index("### Redis Cache") : DESIGN.index("### Tracking Database")]
GATEWAY = DESIGN[DESIGN.index("### API Gateway") : DESIGN.index("### Redis Cache")]
MEMCACHED = DESIGN.replace(CACHE, CACHE.replace("Redis", "Memcached"))


def as_windows_saves(text):
    return b"\xef\xbb\xbf" + text.rstrip("\n").replace("\n", "\r\n").encode()


@pytest.mark.parametrize(
    ("request_", "after"),
    [
        ("Change Redis to Memcached in the Redis Cache section", MEMCACHED),
        ("Remove the Redis Cache section", DESIGN.replace(CACHE, "")),
        ("Remove the Open Questions section from the design doc.", DESIGN[: DESIGN.index("\n## Open Questions")]),
        ("please replace “Redis” with 'Memcached' everywhere", DESIGN.replace("Redis", "Memcached")),
        ("In the redis cache section, change Redis to Memcached.", MEMCACHED),
        ("change Redis in Redis Cache to Memcached", MEMCACHED),
        ("Change Envoy 1.29 to Envoy 1.30", DESIGN.replace("1.29", "1.30")),
        ("Rename the Redis Cache section to Hot Cache", DESIGN.replace("### Redis Cache", "### Hot Cache")),
        ("Move the API Gateway section after Redis Cache", DESIGN.replace(GATEWAY + CACHE, CACHE + GATEWAY)),
        ("Move Redis Cache before the API Gateway section", DESIGN.replace(GATEWAY + CACHE, CACHE + GATEWAY)),
        (
            'Add "- Keys rotate" to the Security Considerations section',
            DESIGN.replace("services\n", "services\n- Keys rotate\n"),
        ),
        (
            "Add this text to Security Considerations: - Keys: rotate.",
            DESIGN.replace("services\n", "services\n- Keys: rotate.\n"),
        ),
        ('Remove " and then fills Redis again"', DESIGN.replace(" and then fills Redis again", "")),
    ],
    ids=lambda value: value[:40] if "\n" not in value else "",
)
def test_a_literal_request_changes_only_its_bytes_and_can_be_undone(stet, request_, after):
    path = stet.write("design.md", as_windows_saves(DESIGN))
    assert edit(stet, "design.md", request_)["changeId"]
    assert path.read_bytes() == as_windows_saves(after)
    stet.run("undo")
    assert path.read_bytes() == as_windows_saves(DESIGN)


@pytest.mark.parametrize(
    "request_",
    [
        "make it sound more confident",
        "change the answer to something shorter",
        "change Redis to be optional",
        "change Redis to Memcached too",
        "change Redis to Memcached (first one)",
        "Rename the Redis Cache section to something clearer",
        "change Redis to Memcached and remove the gateway",
        "change Redis to Memcached except in the summary",
        "Add rate limiting to Security Considerations",
        "what is the timeout?",
    ],
)
def test_a_description_is_not_taken_literally(stet, request_):
    stet.write("design.md", DESIGN)
    done = stet.run("edit", "design.md", "-m", request_, "--yes", code=None)
    assert done.code in (1, 2)
    assert "ANTHROPIC_API_KEY" in done.err
    assert stet.read("design.md") == DESIGN


def test_only_whole_words_change_and_a_function_can_be_the_scope(stet):
    stet.write("a.py", "def one(cat):\n    return cat, category\n\n\ndef two(cat):\n    return cat\n")
    edit(stet, "a.py", "rename cat to pet in the one function")
    assert stet.read("a.py") == "def one(pet):\n    return pet, category\n\n\ndef two(cat):\n    return cat\n"


def test_the_text_decides_where_the_words_are_split(stet):
    stet.write("a.md", "# Sign in\n\nThe time to live is an hour.\n\n# Other\n\ntime to live\n")
    edit(stet, "a.md", "change time to live to TTL in the Sign in section")
    assert stet.read("a.md") == "# Sign in\n\nThe TTL is an hour.\n\n# Other\n\ntime to live\n"


@pytest.mark.parametrize(
    ("request_", "said"),
    [("Remove the Redis Cash section", "Redis Cache"), ("Change Kafka to NATS", '"Kafka" does not occur')],
)
def test_what_is_not_there_is_refused(stet, request_, said):
    stet.write("design.md", DESIGN)
    assert said in stet.run("edit", "design.md", "-m", request_, "--yes", code=1).err
    assert stet.read("design.md") == DESIGN


def test_keep_holds_a_change_back_until_it_is_asked_for(stet):
    stet.write("design.md", DESIGN)
    result = edit(stet, "design.md", "Change Redis to Memcached", "--keep", "Open Questions", code=3)
    assert len(result["heldBack"]) == 1
    assert stet.read("design.md") == MEMCACHED
    stet.run("apply", "--last", "--held-back")
    assert "Redis" not in stet.read("design.md")


def test_without_yes_or_a_terminal_it_only_previews(stet):
    stet.write("design.md", DESIGN)
    done = stet.run("edit", "design.md", "-m", "-", stdin="Change Envoy to NGINX\n")
    assert "+- **Technology**: NGINX 1.29" in done.out
    assert "builtin" in done.err
    assert stet.read("design.md") == DESIGN


def test_typed_directives_are_carried_out_and_a_lock_stays(stet):
    lock = "// KEEP AS-IS\n" + '$: sound("cp")\n'
    stet.write("song.strudel", "// MODIFY THIS: change bd to sd\n" + KICK + "// DELETE THIS\n" + HATS + lock)
    edit(stet, "song.strudel", "")
    assert stet.read("song.strudel") == KICK.replace("bd", "sd") + lock


def test_a_directive_in_a_string_or_a_fence_is_only_text(stet):
    stet.write("a.py", 'HELP = """\n# DELETE THIS: no\nkeep\n"""\n')
    stet.write("a.md", "```\n<!-- DELETE THIS: no -->\n```\n\nKeep.\n")
    before = stet.tree()
    assert "no directive" in stet.run("edit", "a.py", "a.md", "--yes", code=2).err
    assert stet.tree() == before


def test_bad_files_give_clear_errors(stet):
    stet.write("design.md", DESIGN)
    stet.write("image.png", b"\x89PNG\0\0\0Redis")
    (stet.root / "empty").mkdir()
    before = stet.tree()
    for name, said in [("desing.md", "design.md"), ("image.png", "binary"), ("empty", "holds no file")]:
        assert said in stet.run("edit", name, "-m", "Change Redis to Memcached", "--yes", code=2).err
    assert "Redis Cache" in stet.run("edit", "design.md", "-m", "Change a to b", "--only", "Redis Cash", code=2).err
    assert stet.tree() == before


def test_only_passes_over_a_directive_outside_it(stet):
    kept = "# DELETE THIS\ndef second():\n    pass\n"
    stet.write("a.py", "# DELETE THIS\ndef first():\n    pass\n\n\n" + kept)
    stet.run("edit", "a.py", "--only", "first", "--yes")
    assert stet.read("a.py") == kept


def test_a_deletion_above_code_that_is_commented_out_leaves_the_live_code(stet):
    stet.write("a.py", "a = 1\n\n# DELETE THIS\n# def old():\n#     pass\n\ndef live():\n    pass\n")
    stet.run("edit", "a.py", "--yes")
    assert stet.read("a.py") == "a = 1\n\ndef live():\n    pass\n"


def test_removing_all_of_a_line_leaves_no_empty_one(stet):
    stet.write("a.md", "- one\n- two\n- three\n")
    edit(stet, "a.md", 'Remove "- two"')
    assert stet.read("a.md") == "- one\n- three\n"


def test_prose_matches_in_any_typography_and_wrapping(stet):
    stet.write("a.md", "# Zoé's\n\ncafé: Zoe\u0301’s\u00a0cafe\u0301, and Zoé's\ncafé.\n\n- Zoé's café\n")
    assert edit(stet, "a.md", 'change "Zoé\'s café" to Bar')["answer"].startswith("Replaced 3 occurrences")
    assert stet.read("a.md") == "# Zoé's\n\ncafé: Bar, and Bar.\n\n- Bar\n"


def test_a_request_about_typography_matches_exactly(stet):
    stet.write("a.md", "a well-known fact — really\n")
    edit(stet, "a.md", 'change "—" to "--"')
    assert stet.read("a.md") == "a well-known fact -- really\n"


FETCH = "def fetch(url, timeout=5):\n    log(url)\n    return get(url)\n"


@pytest.mark.parametrize(
    "reason",
    ["not needed", "only used by tests", "the old function", "`fetch`", "the argument is settled", "remove fetch"],
)
def test_a_deletion_that_gives_a_reason_takes_its_block(stet, reason):
    stet.write("a.py", f"a = 1\n# DELETE THIS: {reason}\n{FETCH}")
    edit(stet, "a.py", "")
    assert stet.read("a.py") == "a = 1\n"


@pytest.mark.parametrize(
    "reason",
    ["the timeout argument", "Remove the log call.", "just the logging", "all but the return", "once v2 has shipped"],
)
def test_a_deletion_of_a_part_or_for_later_does_not_take_its_block(stet, reason):
    text = f"# DELETE THIS: {reason}\n{FETCH}"
    stet.write("a.py", text)
    done = stet.run("edit", "a.py", "--yes", code=2)
    assert "a.py:1" in done.err
    assert stet.read("a.py") == text


def test_a_deletion_that_quotes_a_part_takes_that(stet):
    stet.write("a.py", f'# DELETE THIS: ", timeout=5"\n{FETCH}')
    edit(stet, "a.py", "")
    assert stet.read("a.py") == FETCH.replace(", timeout=5", "")


@pytest.mark.parametrize(
    ("request_", "new"), [("Change Redis to Memcached", "Memcached"), ('Remove "Redis"', "")], ids=["change", "remove"]
)
def test_each_occurrence_in_a_long_line_is_replaced(stet, request_, new):
    line = "".join(f"Cache {number} is Redis." for number in range(5000))
    path = stet.write("long.md", f"{line}\r\nRedis\r\n{line}".encode())
    assert edit(stet, "long.md", request_)["changeId"]
    changed = line.replace("Redis", new)
    alone = f"{new}\r\n" if new else ""
    assert path.read_bytes() == f"{changed}\r\n{alone}{changed}".encode()
