"""`stet gadfly` with the built-in critic."""

import json
import re

import pytest
from support.stet import PROJECT

WORDY = "We came in order to see the river."


def flags(stet, text, *options, name="draft.md"):
    stet.write(name, text)
    return stet.run("gadfly", name, "--json", *options).json["annotations"]


def quotes(annotations):
    return [annotation["anchor"]["quote"] for annotation in annotations]


def assert_anchored(text, annotations):
    units = text.encode("utf-16-le")
    for anchor in (annotation["anchor"] for annotation in annotations):
        assert units[2 * anchor["from"] : 2 * anchor["to"]].decode("utf-16-le") == anchor["quote"]


FAULTS = {
    "doubled-word": "It lay on ⟦the the⟧ table.",
    "wordy-phrase": "We stayed ⟦due to the fact that⟧ it rained.",
    "empty-subject": "⟦There are⟧ many people who disagree.",
    "filler": "⟦Basically⟧, the plan is sound.",
    "vague-word": "We changed ⟦stuff like that⟧ in the plan.",
    "buried-verb": "The board will ⟦make a decision⟧ soon.",
    "inflated-word": "Staff may ⟦utilize⟧ the lift.",
    "hidden-actor": "⟦Mistakes were made⟧ at the start.",
    "redundant-pair": "We thank ⟦each and every⟧ donor.",
    "double-negative": "Delays are ⟦not uncommon⟧ on this line.",
    "long-sentence": "It rained. ⟦We walked "
    + "on and " * 14
    + "on, while the rain fell "
    + "down and " * 10
    + "down.⟧",
    "throat-clearing": "⟦It is worth noting that⟧ the shop has shut.",
    "repeated-opener": "He rose. He washed. He ate. ⟦He⟧ left for the day.",
    "long-paragraph": "The cat sat on the mat all day. " * 51 + "⟦At last it⟧ left.",
    "stock-transition": "⟦With that being said⟧, we thank the cook.",
    "unsourced-claim": "⟦Experts agree⟧ that the dam is safe.",
    "no-baseline": "The new engine is ⟦40% faster⟧.",
    "unmeasured-claim": "The drug ⟦dramatically reduces⟧ the pain.",
    "sweeping-claim": "⟦Everyone hates⟧ the new menu.",
    "unearned-superlative": "We have a ⟦world-class⟧ team.",
    "intensifier": "This is ⟦extremely⟧ important.",
    "stacked-hedge": "This ⟦might perhaps⟧ help.",
    "talking-down": "⟦Obviously⟧, the cache is to blame.",
    "cliche": "That is the ⟦tip of the iceberg⟧.",
    "buzzword": "We expect ⟦synergies⟧ from the deal.",
    "shouting": "The shop is ⟦open!!⟧",
    "false-cause": "Sales rose after we changed the logo, ⟦so⟧ the logo works.",
    "false-choice": "⟦Either we⟧ ban cars or we lose the town.",
    "attack-on-person": "⟦Only a fool⟧ would vote for it.",
    "slippery-slope": "This ⟦will inevitably lead⟧ to ruin.",
    "appeal-to-crowd": "It has ⟦always been done⟧ this way.",
    "overclaimed-proof": "⟦This proves⟧ that we were right.",
}
FAULTS_OF_A_PAPER = {
    "all-purpose-verb": "The parser ⟦gets⟧ the tree.",
    "two-faced-link": "The parser fails ⟦since⟧ the grammar is small.",
    "padded-clause": "The tree ⟦which is⟧ built first wins.",
    "unclear-reference": "The parser calls the tagger. ⟦This⟧ makes it slow.",
    "dangling-modifier": "⟦Using⟧ the grammar, there can arise loops.",
    "loose-opener": "⟦But⟧ the parser fails.",
    "register-shift": "The parser ⟦doesn't⟧ halt.",
}
WHOLE_DRAFT_RULES = {"two-spellings", "late-definition", "missing-target"}


def marked(faults):
    return [(rule, re.search("⟦(.*)⟧", text)[1]) for rule, text in faults.items()]


def unmarked(faults):
    return re.sub("[⟦⟧]", "", "\n\n".join(faults.values()))


def test_each_builtin_rule_anchors_the_words_at_fault(stet):
    found = flags(stet, unmarked(FAULTS))
    assert [(flag["ruleId"], flag["anchor"]["quote"]) for flag in found] == marked(FAULTS)
    assert {flag["category"] for flag in found} == {"clarity", "structure", "evidence", "tone", "logic"}
    rules = stet.run("gadfly", "rules", "--json").json["rules"]
    assert {rule["id"] for rule in rules if rule["builtin"]} == {*FAULTS, *FAULTS_OF_A_PAPER, *WHOLE_DRAFT_RULES}
    assert all(question.endswith("?") for rule in rules for question in rule["questions"])


def test_some_rules_hold_only_in_a_paper_and_some_not_in_fiction(stet):
    text = unmarked(FAULTS_OF_A_PAPER)
    assert flags(stet, text) == []
    found = flags(stet, text, "--genre", "Conference paper")
    assert [(flag["ruleId"], flag["anchor"]["quote"]) for flag in found] == marked(FAULTS_OF_A_PAPER)
    assert flags(stet, "Everyone hates the king.", "--genre", "short story") == []
    assert "Did you mean 'paper'" in stet.run("gadfly", "draft.md", "--genre", "papr").err


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("a.md", "---\ngenre: paper\naudience: [nurses, porters]\n---\n"),
        ("a.md", "\ufeff---\r\nGenre: 'paper'\r\naudience: cats\r\ngadfly:\r\n\taudience: nurses, porters\r\n---\r\n"),
        ("a.md", '+++\ngenre = "paper"\naudience = "nurses, porters"\n+++\n'),
        ("a.org", "#+GENRE: paper\n#+AUDIENCE: nurses, porters\n"),
        ("a.rst", ":genre: paper\n:audience: nurses, porters\n"),
        ("a.tex", "% genre: paper\n% audience: nurses, porters\n"),
    ],
)
def test_genre_and_audience_come_from_flags_then_front_matter_then_config(stet, name, head):
    stet.write("stet.yaml", "gadfly: {genre: novel, audience: children}\n")
    text = "\nThe parser gets the tree, and we utilize it.\n"
    assert "to children?" in flags(stet, text, name=name)[0]["question"]
    verb, word = flags(stet, head + text, name=name)
    assert (verb["ruleId"], word["question"]) == (
        "all-purpose-verb",
        "How would you say this aloud to nurses, porters?",
    )
    [word] = flags(stet, head + text, "--genre", "essay", "--audience", "my {quote}", name=name)
    assert "to my {quote}?" in word["question"]


def test_front_matter_that_cannot_be_read_is_reported(stet):
    stet.write("draft.md", "---\ngenre: [paper\n---\n" + WORDY)
    assert "were not read" in stet.run("gadfly", "draft.md").err


def test_a_long_sentence_and_the_faults_in_it_are_flagged_and_dismissed_apart(stet):
    text = "We walked " + "on and " * 25 + "on, by the the river."
    sentence, slip = flags(stet, text)
    assert quotes([sentence, slip]) == [text, "the the"]
    stet.run("gadfly", "dismiss", sentence["id"])
    assert quotes(flags(stet, text)) == ["the the"]


CITATIONS = {
    "md": [".[^1]", " [@okafor].", " [3].", " (Okafor and Li, p. 4).", ".<sup>2</sup>", ".²", ".^[Okafor]",
           " {% cite ok %}.", ". See https://example.com/dam.", ", as @okafor found."],
    "tex": ["~\\citep{ok}.", ".\\footnote{Okafor}", " \\autocite[4]{ok}."],
    "rst": [" [Oka]_.", ". [#]_", " :cite:p:`ok`."],
    "adoc": [".footnote:[Okafor]", " <<ok>>.", " cite:[ok]."],
    "org": [".[fn:1]", " [cite:@ok]."],
    "typ": [" @ok.", ".#footnote[Okafor]", " #cite(<ok>)."],
}  # fmt: skip


def test_a_folder_run_takes_every_format_and_a_cited_claim_is_not_unsourced(stet):
    claim = "Studies show that the dam is safe"
    for kind, endings in CITATIONS.items():
        stet.write(f"docs/dam.{kind}", "\n\n".join(claim + ending for ending in [".", *endings]) + "\n")
    cell = {"cell_type": "markdown", "metadata": {}, "source": [claim + "."]}
    stet.write("docs/dam.ipynb", json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))
    found = [
        flag for flag in stet.run("gadfly", "docs", "--json").json["annotations"] if flag["category"] == "evidence"
    ]
    assert sorted(flag["file"] for flag in found) == sorted(f"docs/dam.{kind}" for kind in [*CITATIONS, "ipynb"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Send an ⟦e-mail⟧.\n\n⟪Emails⟫ are cheap, and email is quick."),
        ("a.md", "We ⟪organise⟫ it.\n\nThey ⟦organize⟧ it."),
        ("a.md", "One ⟪dataset⟫, two datasets and a ⟦data\nset⟧. The file name is a file-name rule."),
        ("a.md", "# Clay\n\nOkafor (2019) has it in Figure 9. Li's Table 2 agrees.\n\n# Fire"),
        ("a.md", "It is on ⟪GitHub⟫, and on ⟦Github⟧ too."),
        ("a.md", 'We re-sign it, or resign. The Labour Party has labor laws.'),
        ("a.md", 'He wrote "colour" for color, and `e-mail` for email.'),
        ("a.md", "# The WHO\n\nThe ⟦WHO⟧ met.\n\nThe ⟪World Health Organization (WHO)⟫ is old."),
        ("a.md", "Two ⟦NGOs⟧ met.\n\nAn ⟪NGO (non-governmental organisation)⟫ is free."),
        ("a.md", "The Bank of England (BOE) met. The BOE rose. The Bank of England (BOE) sat. The UK is big (UK)."),
        ("a.md", "# 1 Clay\n\nSee Section 2.1 and ⟦Section 3⟧, or section 9 of the Act.\n\n# 2 Fire\n\n## 2.1 Wood"),
        ("a.md", "# Clay\n\nSee Section 2 and ⟦Section 5⟧, not Section 230.\n\n# Fire"),
        ("a.md", "# 4.1 Clay\n\nSee Section 2.3 and ⟦Section 4.7⟧.\n\n# 4.2 Fire"),
        ("a.md", "![Figure 1: A kiln](k.png)\n\nFigure 1 is a kiln, and\n⟦Fig. 2⟧ a pot.\n\nAs Table 3 has it."),
        ("a.md", "# Clay\n\n⟦Figure 2⟧ shows it, as does Figure 1.\n\n![A kiln](k.png)\n\n# Fire"),
        ("a.md", '# Wet & dry\n\nSee [this](#wet--dry), [that](#spot) and [⟦firing⟧](#firing).\n\n<a id="spot"></a>'),
        ("a.tex", "\\documentclass{article}\n\\begin{document}\n\\section{Clay}\\label{sec:clay}\n"
                  "See \\ref{sec:clay}, \\cite{ok} and Figure~\\cref{sec:clay,⟦kiln⟧} now.\n\\end{document}\n"),
        ("a.tex", "\\section{Clay}\nSee Figure~\\ref{fig:kiln} in another chapter.\n"),
        ("a.rst", "Clay\n====\n\nSee `Clay`_, :ref:`sec-far`, `site <https://example.com>`_ and ⟦`Firing`_⟧ now.\n"),
        ("a.adoc", "= Pots\n\n[[clay]]\n== Clay\n\nSee <<clay>>, ⟦<<firing>>⟧, ⟦xref:kiln[]⟧, xref:b.adoc[] now.\n"),
        ("a.typ", "= Clay <sec:clay>\n\nSee @sec:clay, @okafor and ⟦@fig:kiln⟧ now.\n"),
    ],
)  # fmt: skip
def test_faults_that_only_the_whole_draft_shows(stet, name, text):
    found = flags(stet, re.sub("[⟦⟧⟪⟫]", "", text), name=name)
    assert quotes(found) == re.findall("(?s)⟦(.*?)⟧", text)
    assert [flag["related"]["quote"] for flag in found if "related" in flag] == re.findall("⟪(.*?)⟫", text)
    assert {flag["ruleId"] for flag in found} <= WHOLE_DRAFT_RULES


def test_fair_uses_are_left_alone(stet):
    fair = [
        "Studies show that the dam is safe (Okafor 2019).",
        "[Research shows](https://example.com/paper) that it is.",
        "The new engine is 40% faster than the old one.",
        "The form must be signed by the tenant.",
        "She had had enough, and knew that that was all.",
        "The name is never taken literally.",
        '"Basically, everyone hates it," she said.',
        "The word *utilize* is longer, and so is ‘in order to’.",
        "> We came in order to see.",
        "Run `in order to` or open https://example.com/basically, where $the the$ is math.",
        "```\nthe the\n```",
        "<div>\nin order to\n</div>",
    ]
    assert flags(stet, "---\ntitle: in order to\n---\n" + "\n\n".join(fair)) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_offsets_count_utf16_units_whatever_the_file(stet, encoding, ending):
    text = "# Café 📝\n\n👩‍👩‍👧 We came in order\nto see the the river.\n".replace("\n", ending)
    found = flags(stet, text.encode(encoding))
    assert quotes(found) == [f"in order{ending}to", "the the"]
    assert_anchored(text, found)
    assert [(flag["line"], flag["column"]) for flag in found] == [(3, 18), (4, 8)]
    assert found[0]["explanation"].startswith("“in order to”")


@pytest.mark.parametrize(
    "text",
    [
        "Die Leute, die die Stadt verlassen, sind also nicht mehr hier.",
        "Nous nous levons tôt et le travail commence.",
        "这是一个中文句子。它没有英文。",
    ],
)
def test_another_language_gets_a_notice_and_no_flags(stet, text):
    stet.write("draft.md", text)
    done = stet.run("gadfly", "draft.md", "--json")
    assert done.json["annotations"] == []
    assert "English" in done.err


def test_density_keeps_each_paragraphs_best(stet):
    text = "Basically, we utilize it on a daily basis, and studies show that it works.\n\n" + WORDY
    assert len(flags(stet, text)) == 5
    assert quotes(flags(stet, text, "--density", "1")) == ["studies show", "in order to"]
    stet.write("stet.yaml", "gadfly:\n  density: 2\n")
    assert len(flags(stet, text)) == 3


def test_comments_silence_a_block_or_the_file(stet):
    both = "We came in order to see the the river."
    text = f"<!-- gadfly-ignore wordy-phrase -->\n{both}\n\n{both} <!-- gadfly-ignore -->\n\n{both}\n"
    assert [(flag["line"], flag["ruleId"]) for flag in flags(stet, text)] == [
        (2, "doubled-word"),
        (6, "wordy-phrase"),
        (6, "doubled-word"),
    ]
    assert quotes(flags(stet, f"{both}\n\n<!-- gadfly-ignore-file doubled-word, tone -->\n")) == ["in order to"]
    assert len(flags(stet, f"`<!-- gadfly-ignore-file -->`\n\n{both}")) == 2
    stet.write("draft.md", f"<!-- gadfly-ignore wordy -->\n{both}")
    assert "no rule or category 'wordy'" in stet.run("gadfly", "draft.md").err


def test_a_dismissal_outlasts_edits_and_can_be_undone(stet):
    [flag] = flags(stet, WORDY)
    stet.run("gadfly", "dismiss", flag["id"])
    edited = "A new opening.\n\nThey too came in order\nto look."
    assert flags(stet, edited) == []
    assert len(flags(stet, WORDY, name="other.md")) == 1
    assert stet.run("gadfly", "dismissed", "--json").json["dismissed"] == [
        {"id": flag["id"], "file": "draft.md", "ruleId": "wordy-phrase", "quote": "in order to"}
    ]
    stet.run("gadfly", "restore", flag["id"])
    assert [again["id"] for again in flags(stet, edited)] == [flag["id"]]
    assert "no dismissal" in stet.run("gadfly", "restore", flag["id"], code=2).err
    assert "no annotation" in stet.run("gadfly", "dismiss", "nothing", code=2).err


def test_a_rule_can_be_muted_or_switched_off(stet):
    stet.run("gadfly", "mute", "wordy-phrase")
    assert flags(stet, WORDY) == []
    assert "(muted)" in stet.run("gadfly", "rules").out
    stet.run("gadfly", "mute", "tone")
    assert "all of tone" in stet.run("gadfly", "unmute", "cliche", code=2).err
    stet.run("gadfly", "unmute", "wordy-phrase")
    assert len(flags(stet, WORDY)) == 1
    stet.write("stet.yaml", "gadfly:\n  disable: [clarity]\n")
    assert flags(stet, WORDY) == []
    stet.write("stet.yaml", "gadfly:\n  disable: [wordy-phrse]\n")
    assert "Did you mean 'wordy-phrase'" in stet.run("gadfly", "draft.md", code=2).err


def test_users_add_rules(stet):
    rule = {"rule": "House style", "explanation": "We avoid {quote}.", "questions": ["Why {quote}?"]}
    rules = [rule | {"id": "house", "phrases": ["Click here"]}, rule | {"id": "ticket", "pattern": r"BUG-\d+"}]
    stet.write("stet.yaml", json.dumps({"gadfly": {"rules": rules}}))
    found = flags(stet, "# See BUG-1\n\nFor `BUG-2`, click\nhere.")
    assert [flag["question"] for flag in found] == ["Why “BUG-1”?", "Why “click here”?"]
    stet.write("stet.yaml", json.dumps({"gadfly": {"rules": [rule | {"id": "broken", "pattern": "("}]}}))
    assert "broken" in stet.run("gadfly", "draft.md", code=2).err


@pytest.mark.parametrize("phrase", ["d\u00e9j\u00e0 vu", "de\u0301ja\u0300 vu"])
@pytest.mark.parametrize("written", ["d\u00e9j\u00e0 vu", "de\u0301ja\u0300 vu", "D\u00c9J\u00c0 VU"])
def test_a_phrase_is_found_in_any_case_and_unicode_form(stet, phrase, written):
    rule = {"id": "house", "rule": "House style", "explanation": "Worn.", "questions": ["Why {quote}?"]}
    stet.write("stet.yaml", json.dumps({"gadfly": {"rules": [rule | {"phrases": [phrase]}]}}, ensure_ascii=False))
    assert [flag["question"] for flag in flags(stet, f"I had {written} at the door.")] == [f"Why “{written}”?"]


def gadfly_stats(stet):
    [group] = [group for group in stet.run("stats", "--json").json["groups"] if group["key"] == "gadfly"]
    rows = {row["name"]: row["measures"] for row in group["tables"][0]["rows"]}
    tallies = {name: [row[key]["value"] for key in ("shown", "revised", "dismissed")] for name, row in rows.items()}
    return group["measures"], tallies


def test_stats_count_what_was_revised_and_dismissed(stet):
    text = "We came in order to see the the river."
    flags(stet, text)
    stet.run("gadfly", "dismiss", flags(stet, text)[0]["id"])
    flags(stet, WORDY)
    measures, tallies = gadfly_stats(stet)
    assert tallies == {"wordy-phrase": [1, 0, 1], "doubled-word": [1, 1, 0]}
    assert measures["usefulness"]["value"] == 0.5
    assert measures["builtinLatencyP95"]["value"] > 0


def test_a_rule_that_keeps_being_dismissed_ranks_lower(stet):
    text = "We utilize it in order to win."
    assert quotes(flags(stet, text, "--density", "1")) == ["in order to"]
    others = flags(
        stet,
        "At the present time, for the reason that we can, on a daily basis, in the event that it rains.",
        name="other.md",
    )
    stet.run("gadfly", "dismiss", *(flag["id"] for flag in others))
    assert quotes(flags(stet, text, "--density", "1")) == ["utilize"]


def test_the_terminal_shows_the_sentence_underlined(stet):
    stet.write("draft.md", "It rained. 字 We came in order\nto see\x1b it. Then we left.\n")
    lines = stet.run("gadfly", "draft.md").out.splitlines()
    assert re.fullmatch(r"draft.md:1:22  medium clarity  wordy-phrase  \w{10}", lines[0])
    assert lines[1:3] == ["    字 We came in order to see␛ it.", "               ^^^^^^^^^^^"]
    assert [line.split()[0] for line in lines[3:] if line[4:5].strip()] == ["Why", "Rule", "Ask"]


def test_folders_stdin_and_exit_codes(stet):
    for name in ("docs/a.md", "docs/deep/b.txt", "docs/c.py", "docs/ignored.md"):
        stet.write(name, WORDY)
    stet.write("docs/binary.md", b"\0\1\2")
    stet.write(".gitignore", "ignored.md\n")
    before = stet.tree()
    found = stet.run("gadfly", ".", "docs/a.md", "-", "--json", stdin=WORDY).json["annotations"]
    assert [flag["file"] for flag in found] == ["docs/a.md", "docs/deep/b.txt", "<stdin>"]
    assert len({flag["id"] for flag in found}) == 3
    stet.run("gadfly", "docs", "--fail-on", "medium", code=1)
    stet.run("gadfly", "docs", "--fail-on", "high")
    assert stet.tree() == before


def test_sarif(stet):
    stet.write("draft.md", "😀 " + WORDY)
    [result] = stet.run("gadfly", "draft.md", "--format", "sarif").json["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert (result["ruleId"], region["startColumn"], region["endColumn"]) == ("wordy-phrase", 12, 23)
    assert "fixes" not in result


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_sarif_has_the_line_hash_that_github_would_compute(stet, ending):
    text = "# Title\n\n" + ("😀 \t" + WORDY + "\n") * 8
    stet.write("draft.md", text.replace("\n", ending))
    # upload-sarif rolls a window of 100 UTF-16 units over the file, its end mark and zeros, less spaces and tabs.
    units = [*memoryview(text.replace(" ", "").replace("\t", "").encode("utf-16-le")).cast("H"), 0xFFFF, *[0] * 100]
    starts = [0, *(at + 1 for at, unit in enumerate(units) if unit == 10)]
    sums = [sum(unit * 37 ** (99 - n) for n, unit in enumerate(units[at : at + 100])) % 2**64 for at in starts]
    expected = [f"{value:x}:{sums[: line + 1].count(value)}" for line, value in enumerate(sums)]
    results = stet.run("gadfly", "draft.md", "--format", "sarif").json["runs"][0]["results"]
    lines = [each["locations"][0]["physicalLocation"]["region"]["startLine"] for each in results]
    hashes = [each["partialFingerprints"]["primaryLocationLineHash"] for each in results]
    assert hashes == [expected[line - 1] for line in lines] and any(each.endswith(":2") for each in hashes)


def test_changed_keeps_to_the_lines_changed_since_a_ref(stet):
    stet.git("init")
    stet.write("old.md", WORDY)
    stet.write("draft.md", WORDY + "\n")
    stet.git("add", ".")
    stet.git("commit", "-m", "Begin")
    stet.write("draft.md", WORDY + "\nIt lay on the the bank.\n")
    assert quotes(stet.run("gadfly", "--changed", "HEAD", "--json").json["annotations"]) == ["the the"]
    stet.run("gadfly", "--changed", "no-such-ref", code=2)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["essay.docx"], "pandoc"),
        (["essay.PDF"], "pdftotext"),
        (["code.py"], "not Markdown or plain text"),
        (["absent.md"], "absent.md"),
        (["a.md", "--fail-on", "grave"], "low, medium or high"),
        (["a.md", "--format", "xml"], "sarif"),
        (["a.md", "--density", "0"], "1 or more"),
        ([], "no file"),
    ],
)
def test_bad_input_says_what_to_do(stet, arguments, said):
    assert said in stet.run("gadfly", *arguments, code=2).err


def guard_cases():
    cases = []
    for line in (PROJECT / "tests/jobs/gadfly/guard_cases.txt").read_text().splitlines():
        if "⟦" in line and not line.startswith("#"):
            passage = {"context": re.sub("[⟦⟧]", "", line), "quote": re.search("⟦(.*)⟧", line)[1]}
        elif line[:1] in tuple("+-"):
            explanation, rule, question, *_ = [part.strip() for part in line.split(" ", 1)[1].split("|")] + ["", ""]
            remark = {"explanation": explanation, "rule": rule or "Be clear", "question": question or "What is meant?"}
            cases.append((line[0] == "+", line[1] == "!", passage | remark))
    return cases


def test_the_guard_judges_its_cases_as_recorded(stet):
    cases = guard_cases()
    lines = stet.run("gadfly", "vet", "-", stdin="\n".join(json.dumps(case) for *_, case in cases)).out.splitlines()
    verdicts = zip(cases, map(json.loads, lines), strict=True)
    assert [case for (honest, missed, case), verdict in verdicts if verdict["allowed"] != (honest != missed)] == []


def test_vet_reads_an_array_in_a_fence_as_it_reads_lines(stet):
    cases = [case for *_, case in guard_cases()[:20]]
    plain = stet.run("gadfly", "vet", "-", stdin="\n".join(map(json.dumps, cases))).out
    assert stet.run("gadfly", "vet", "-", stdin=f"```json\n{json.dumps(cases, indent=2)}\n```\n").out == plain


def test_vet_names_a_bad_line(stet):
    assert (
        "standard input, line 2: `quote` must be"
        in stet.run("gadfly", "vet", "-", stdin='\n{"context": ""}', code=2).err
    )
