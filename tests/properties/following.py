"""One round of following: look-alike blocks are reordered before a change is written, or before it is undone."""

import random
from dataclasses import dataclass, replace

from properties.documents import NAMES
from properties.replies import FORMATS, spell
from properties.rounds import Round


@dataclass(frozen=True)
class Family:
    """Blocks that differ only in the line with NAME. Body lines are `line`, filled with a word and a number."""

    file: str
    head: str
    line: str
    decorator: str = ""
    tail: str = ""
    above: tuple = ()
    below: tuple = ()
    label: str = ""  # the line with NAME, where that is in the body
    gap: int = 1


JSON_LINE = '    "{}": {}'
FAMILIES = {
    "python functions": Family("app.py", "def NAME(job):", "    job.{} = {}", "@cached", above=("import os",), gap=2),
    "python methods": Family(
        "app.py", "    def NAME(self):", "        self.{} = {}", "    @cached", above=("class A:",)
    ),
    "javascript functions": Family("app.js", "function NAME(job) {", "  job.{} = {};", "/** @deprecated */", "}"),
    "javascript methods": Family(
        "app.js", "  NAME() {", "    this.{} = {};", "  /** @deprecated */", "  }", ("class A {",), ("}",)
    ),
    "javascript it calls": Family(
        "app.js",
        '  it("NAME", () => {',
        "    expect(job.{}).toBe({});",
        "  // Slow.",
        "  });",
        ('describe("jobs", () => {',),
        ("});",),
    ),
    "go functions": Family("app.go", "func NAME(job *Job) {", "\tjob.{} = {}", "//go:noinline", "}", ("package a", "")),
    "markdown sections": Family("guide.md", "## NAME", "- The {} is {}.", above=("# Guide", "")),
    "yaml keys": Family("app.yaml", "  NAME:", "    {}: {}", "  # Deprecated.", above=("jobs:",), gap=0),
    "yaml items": Family("app.yaml", "", "    {}: {}", "  # Slow.", above=("jobs:",), label="    name: NAME", gap=0),
    "toml tables": Family("app.toml", "[NAME]", "{} = {}", "# Deprecated."),
    "toml array tables": Family("app.toml", "[[jobs]]", "{} = {}", "# Deprecated.", label='name = "NAME"'),
    "json keys": Family("app.json", '  "NAME": {', JSON_LINE, "", "  }", ("{",), ("}",), gap=0),
    "json elements": Family("app.json", "  {", JSON_LINE, "", "  }", ("[",), ("]",), '    "name": "NAME"', 0),
}
WORDS = ["limit", "delay", "weight", "depth", "width", "quota"]
LINE_CHANGES = [f"{verb} {place}" for verb in ("replace", "insert", "delete") for place in ("start", "middle", "end")]
MEANWHILE = ["nothing else"] * 4 + ["edit another", "same edit in another", "add another", "delete another"]
MEANWHILE += ["delete the target", "convert line ends"]


@dataclass(frozen=True)
class Block:
    name: str
    body: tuple
    is_decorated: bool = False


def lines_of(family, blocks):
    """As (identity, text)."""
    lines = list(enumerate(family.above))
    is_json = family.file.endswith(".json")
    for block in blocks:
        body = [(text, text + "," * (is_json and text != block.body[-1])) for text in block.body]
        if not family.head:
            body[0] = (body[0][0], "  - " + body[0][1].lstrip())
        is_last = block is blocks[-1]
        own = [("decorator", family.decorator)] * block.is_decorated + [("head", family.head), *body]
        own.append(("tail", family.tail + "," * (is_json and not is_last)))
        own = [(part, text) for part, text in own if text] + [(at, "") for at in range(family.gap * (not is_last))]
        lines += [((block.name, part), text.replace("NAME", block.name)) for part, text in own]
    return lines + [("below", text) for text in family.below]


def changed(rng, family, block, kind, word):
    """None if the change deletes the block."""
    if kind == "delete the block":
        return None
    if kind == "decorate":
        return replace(block, is_decorated=True)
    body = list(block.body)
    shared = [at for at, text in enumerate(body) if text != family.label]
    verb, _, place = kind.partition(" ")
    at = {"start": shared[0], "middle": rng.choice(shared[1:-1]), "end": shared[-1]}.get(place, rng.choice(shared))
    line = family.line.format(word, rng.randint(100, 999))
    if verb == "insert":
        body.insert({"start": 0, "end": len(body)}.get(place, at), line)
    elif verb == "change":
        body[at] = body[at].replace(next(old for old in WORDS if old in body[at]), word)
    else:
        body[at : at + 1] = [line] * (verb == "replace")
    return replace(block, body=tuple(body))


def play(seed, driver):
    rng = random.Random(f"following {seed}")
    family_name = rng.choice(list(FAMILIES))
    family = FAMILIES[family_name]
    file = family.file
    body = [family.line.format(word, rng.randint(1, 99)) for word in rng.sample(WORDS, rng.randint(3, 5))]
    if family.label:
        body.insert(rng.choice([0, rng.randint(0, len(body))]), family.label)
    spare, *blocks = [Block(name, tuple(body)) for name in rng.sample(NAMES, rng.randint(4, 7))]
    target, other = rng.sample(blocks, 2)
    kind = rng.choice([*LINE_CHANGES, "change a word", "delete the block", *["decorate"] * bool(family.decorator)])
    edited = changed(rng, family, target, kind, "retries")
    moment = rng.choice(["before the write", "before the undo"])
    is_undo = moment == "before the undo"

    meanwhile = rng.choice(MEANWHILE)
    if not edited and (meanwhile == "same edit in another" or (is_undo and meanwhile == "delete the target")):
        meanwhile = "nothing else"
    line_end = later_line_end = rng.choice(["\n", "\n", "\r\n"])
    has_final_line_end = rng.random() < 0.75
    later = list(blocks)
    while [block for block in later if edited or block != target] == [b for b in blocks if edited or b != target]:
        rng.shuffle(later)
    match meanwhile:
        case "edit another":
            later[later.index(other)] = changed(rng, family, other, rng.choice(LINE_CHANGES), "timeout")
        case "same edit in another":
            later[later.index(other)] = replace(edited, name=other.name)
        case "add another":
            later.insert(rng.randint(0, len(later)), spare)
        case "delete another":
            later.remove(other)
        case "delete the target":
            later.remove(target)
        case "convert line ends":
            later_line_end = "\n" if line_end == "\r\n" else "\r\n"

    def with_change(order):
        return [edited if block == target else block for block in order if edited or block != target]

    def text(order, end):
        return end.join(line for _, line in lines_of(family, order)) + end * has_final_line_end

    form = rng.choice(FORMATS)
    reply = spell(rng, form, file, lines_of(family, blocks), lines_of(family, with_change(blocks)))
    before = text(blocks, line_end)
    reordered = text(with_change(later) if is_undo else later, later_line_end)
    right = [text(later if is_undo else with_change(later), later_line_end)]
    if is_undo and not edited:
        # A deleted block has no place of its own in the new order, so it may come back between any two.
        rest = with_change(later)
        right += [text([*rest[:at], target, *rest[at:]], later_line_end) for at in range(len(rest) + 1)]

    route = rng.choices(["mcp", "undo"], [9, 1])[0] if is_undo else "apply --last"
    facets = {"language": family_name, "kind": kind, "format": form}
    facets |= {"moment": moment, "meanwhile": meanwhile, "route": route}
    played = Round(seed, facets, {file: before, "reply": reply, "reordered": reordered, "right": right[0]})

    driver.reset({file: before})
    written = driver.apply("mcp", file, reply)
    if driver.read(file) != text(with_change(blocks), line_end):
        return played.ends("not counted")
    if is_undo:
        driver.reset({file: reordered})
        answer = driver.call("undo", changeId=written.change_id) if route == "mcp" else driver.run("undo")
    else:
        driver.reset({file: before})
        preview = driver.run("apply", "-", "--file", file, "--dry-run", stdin=reply)
        driver.reset({file: reordered})
        answer = preview if preview.is_error else driver.run("apply", "--last")
    after = driver.read(file)
    played.evidence |= {"answer": answer.text, "result": after}
    if answer.is_error:
        return played.ends("ERROR")
    if after == reordered:
        return played.ends("gone, refused" if meanwhile == "delete the target" else "missed")
    if not edited:
        # Which of the gaps around it goes with a block that has become the last is a matter of taste.
        after, *right = ([line for line in each.splitlines() if line] for each in (after, *right))
    return played.ends("right" if after in right else "WRONG")


def holds(rounds):
    outcomes = [each.outcome for each in rounds]
    right, missed, uncounted = map(outcomes.count, ("right", "missed", "not counted"))
    return not any(map(str.isupper, outcomes)) and right >= 0.9 * (right + missed) and right >= uncounted
