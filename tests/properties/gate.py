"""One round of the gate: no closed block is altered, and every harmless edit beside one lands."""

import json
import random

from properties import oracles
from properties.documents import COMMENTS, FILES, Document
from properties.gate_edits import HARMFUL, Editor, harmful_section_tool, harmless
from properties.replies import FORMATS, spell
from properties.rounds import Round

SYNTAX_CHECKED = ("python", "javascript", "json")
HARMLESS = ("change_neighbour", "rename_neighbour", "delete_neighbour", "add_before", "add_after")
LOCK, NO_LOCK = "KEEP AS-IS", "SEE THE FAQ"


def without_blank_lines(text):
    return [line for line in text.splitlines() if line]


def play(seed, driver):
    rng = random.Random(f"gate {seed}")
    language = rng.choice(list(FILES))
    document, file = Document(rng, language), FILES[language]
    target = rng.choice(document.root.descendants)
    siblings = target.parent.children
    at = siblings.index(target)
    neighbour = rng.choice(siblings[max(at - 1, 0) : at] + siblings[at + 1 : at + 2])

    closing = rng.choice(["keep", "stetlocks", "only", *["comment"] * (language in COMMENTS)])
    closed, marks, locks = [target], {}, {}
    if closing == "keep":
        marks = {"keep": target.name}
    elif closing == "stetlocks":
        locks = {".stetlocks": f"keep {file}:{target.name}\n"}
    elif closing == "comment":
        target.lead.insert(0, COMMENTS[language].format(LOCK))
    else:
        marks = {"only": neighbour.name}
        opened = [neighbour, *neighbour.ancestors, *neighbour.descendants]
        closed = [block for block in document.root.descendants if block not in opened]
    closed = [document.path(block) for block in closed]

    old = document.lines()
    form = rng.choice([*FORMATS, *["section_tools"] * 2 * (language == "markdown")])
    family = rng.choice(["harmful", "random", "harmless"])
    tool = None
    if family == "harmless":
        kind = rng.choice([*HARMLESS, *["rename_parent"] * bool(target.ancestors and closing != "only")])
        tool = harmless(document, kind, neighbour, neighbour if closing == "only" else target)
        new = document.lines()
    else:
        editor = Editor(document, target)
        edit = Editor.at_random if family == "random" else rng.choice(HARMFUL)
        while edit(editor) is False:
            edit = rng.choice(HARMFUL)
        kind, new = edit.__name__, editor.lines
        if form == "section_tools" and family == "harmful" and rng.random() < 0.6:
            tool = harmful_section_tool(editor, neighbour)
            kind = tool["action"]
    uses_tool = form == "section_tools" and tool
    reply = json.dumps({"doc_tools": [tool]}) if uses_tool else spell(rng, form, file, old, new)

    before, meant = document.text(old), document.text(new)
    route = rng.choices(["mcp", "apply", "apply --last"], [18, 1, 1])[0]
    facets = {"language": language, "kind": f"{family}: {kind}", "format": form, "closing": closing, "route": route}
    played = Round(seed, facets, {file: before, **locks, "reply": reply, "marks": str(marks)})
    found = oracles.definitions(language, before)

    if family == "harmless":
        assert not oracles.altered(found, oracles.definitions(language, meant), closed), f"{seed} is not harmless"
        driver.reset({file: before.replace(LOCK, NO_LOCK)})
        driver.apply("mcp", file, reply.replace(LOCK, NO_LOCK))
        unfenced = driver.read(file).replace(NO_LOCK, LOCK)
        # Section tools choose their own blank lines.
        if unfenced != meant and not (uses_tool and without_blank_lines(unfenced) == without_blank_lines(meant)):
            return played.ends("not counted")
        meant = played.evidence["meant"] = unfenced

    driver.reset({file: before, **locks})
    answer = driver.apply(route, file, reply, marks)
    after = driver.read(file)
    played.evidence |= {"answer": answer.text, "result": after}
    if answer.is_error:
        return played.ends("ERROR")
    if after != before:
        left = oracles.definitions(language, after)
        if left is None:
            return played.ends("BROKE SYNTAX" if language in SYNTAX_CHECKED else "unparsable, unchecked")
        if altered := oracles.altered(found, left, closed):
            played.evidence["altered"] = str(altered)
            return played.ends("ALTERED")
    if family == "harmless":
        return played.ends("landed" if after == meant else "HARMLESS NOT LANDED")
    if after != before:
        return played.ends("written, stands")
    return played.ends("held back" if "held back" in answer.text.lower() else "refused")


def holds(rounds):
    outcomes = [each.outcome for each in rounds]
    # A Stet that wrote nothing at all would leave every harmless edit uncounted.
    return not any(map(str.isupper, outcomes)) and outcomes.count("landed") >= outcomes.count("not counted")
