"""Random files in six languages, as trees of named blocks."""

import itertools
from dataclasses import dataclass, field

FILES = {
    "python": "app.py",
    "javascript": "app.js",
    "markdown": "guide.md",
    "yaml": "app.yaml",
    "toml": "app.toml",
    "json": "app.json",
}
COMMENTS = {"python": "# {}", "javascript": "// {}", "markdown": "<!-- {} -->", "yaml": "# {}", "toml": "# {}"}
INDENTS = {"python": "    ", "javascript": "  ", "markdown": "", "yaml": "  ", "toml": "", "json": "  "}
NAMES = [
    f"{verb}_{noun}"
    for verb in ("load", "save", "parse", "merge", "check", "render", "fetch", "close")
    for noun in ("order", "user", "cart", "price", "token", "report", "stock", "route")
]

# In a shape, NAME is the block's name, NUM a number, and HASHES a heading's marks. Each is (head, body, tail).
PYTHON_LEAVES = [
    ("def NAME(item):", ["    total = item.size * NUM", "    return total"], []),
    ("def NAME(item):", ['    """Looks it up."""', "    if item:", "        return NUM", "", "    return None"], []),
    ("async def NAME(items):", ["    for item in items:", "        await item.send(NUM)"], []),
    ("NAME = NUM", [], []),
    ("NAME = [", ["    NUM,", '    "spare",'], ["]"]),
]
LEAVES = {
    "python": PYTHON_LEAVES,
    "javascript": [
        ("function NAME(item) {", ["  const total = item.size * NUM;", "  return total;"], ["}"]),
        ("export async function NAME(item) {", ["  if (item) {", "    return NUM;", "  }", "  return null;"], ["}"]),
        ("const NAME = (item) => {", ["  return item + NUM;"], ["};"]),
        ("const NAME = NUM;", [], []),
        ("var NAME = base + NUM", [], []),
    ],
    "javascript members": [
        ("NAME(item) {", ["  const total = this.size * NUM;", "  return total;"], ["}"]),
        ("async NAME() {", ["  await this.send(NUM);"], ["}"]),
    ],
    "markdown": [
        ("HASHES NAME", ["", "It holds NUM entries.", "They expire at night."], []),
        ("HASHES NAME", ["", "- Start NUM workers.", "- Wait for them."], []),
        ("HASHES NAME", ["", "```sh", "# start it", "run --port NUM", "```"], []),
        ("HASHES NAME", ["The limit is NUM.", "", "> Ask before you raise it."], []),
    ],
    "yaml": [
        ("NAME: NUM", [], []),
        ("NAME: plain text NUM", [], []),
        ("NAME:", ["  port: NUM", "  enabled: true"], []),
        ("NAME:", ["  - NUM", "  - spare"], []),
        ("NAME:", ["- NUM", "- spare"], []),
        ("NAME: |", ["  echo NUM", "  echo done"], []),
    ],
    "toml": [
        ("[NAME]", ["port = NUM", "enabled = true"], []),
        ("[NAME]", ["port = NUM", "", 'hosts = ["a", "b"]'], []),
    ],
    "toml members": [
        ("NAME = NUM", [], []),
        ("NAME = [", ["  NUM,", "  0,"], ["]"]),
        ('NAME = """', ["echo NUM"], ['"""']),
    ],
    "json": [
        ('"NAME": NUM', [], []),
        ('"NAME": {', ['  "port": NUM,', '  "enabled": true'], ["}"]),
        ('"NAME": [', ["  NUM,", '  "spare"'], ["]"]),
    ],
}
PARENTS = {
    "python": ("class NAME:", [], []),
    "javascript": ("class NAME {", [], ["}"]),
    "markdown": ("HASHES NAME", ["", "There are NUM parts."], []),
    "yaml": ("NAME:", [], []),
    "toml": ("[NAME]", [], []),
    "json": ('"NAME": {', [], ["}"]),
}
ROOTS = {
    "python": ("import os", [], []),
    "javascript": ('import os from "os";', [], []),
    "markdown": ("# Guide", ["", "Read this first."], []),
    "yaml": ("version: 1", [], []),
    "toml": ('title = "app"', [], []),
    "json": ("{", [], ["}"]),
}


@dataclass(eq=False)
class Block:
    name: str
    shape: tuple
    number: int
    identity: int
    parent: "Block | None" = None
    gap: list = field(default_factory=list)
    lead: list = field(default_factory=list)
    children: list = field(default_factory=list)

    @property
    def ancestors(self):
        """Outermost first, without the file itself."""
        return [*self.parent.ancestors, self.parent] if self.parent.parent else []

    @property
    def descendants(self):
        return [each for child in self.children for each in (child, *child.descendants)]


class Document:
    def __init__(self, rng, language):
        self.rng, self.language = rng, language
        self.names = rng.sample(NAMES, len(NAMES))
        self.identities = itertools.count()
        self.line_end = rng.choice(["\n", "\n", "\r\n"])
        self.has_final_line_end = rng.random() < 0.75
        self.root = Block("", ROOTS[language], 0, next(self.identities))
        self.fill(self.root, rng.randint(3, 4), 2 if language in ("yaml", "json", "markdown", "python") else 1)
        if language in ("yaml", "toml") and rng.random() < 0.3:
            self.root.shape = (None, [], [])

    def fill(self, parent, count, levels):
        for _ in range(count):
            is_parent = levels > 0 and self.rng.random() < 0.15 + 0.1 * levels
            parent.children.append(self.new_block(parent, PARENTS[self.language] if is_parent else None))
            if is_parent:
                self.fill(parent.children[-1], self.rng.randint(2, 3), levels - 1)

    def new_block(self, parent, shape=None):
        rng, language = self.rng, self.language
        members = LEAVES.get(f"{language} members") if parent.parent else None
        shape = shape or rng.choice(members or LEAVES[language])
        block = Block(self.names.pop(), shape, rng.randint(10, 999), next(self.identities), parent)
        block.gap = self.new_gap()
        if language not in ("json", "markdown") and rng.random() < 0.2:
            block.lead.append(COMMENTS[language].format(f"Added in release {block.number}."))
        if language == "python" and "def " in shape[0] and rng.random() < 0.3:
            block.lead.append(rng.choice(["@cached", "@retry(times=3)"]))
        return block

    def new_gap(self):
        sizes = [0, 0, 0, 1] if self.language in ("json", "yaml") else [0, 1, 1, 1, 2]
        return self.fresh([""] * self.rng.choice(sizes))

    def fresh(self, texts, indent=""):
        return [(next(self.identities), indent + text if text else "") for text in texts]

    def indent(self, block):
        return INDENTS[self.language] * (len(block.ancestors) + (self.language == "json")) if block.parent else ""

    def path(self, block):
        return ("Guide",) * (self.language == "markdown") + tuple(each.name for each in (*block.ancestors, block))

    def lines(self, block=None):
        """Of a block or of the file, as (identity, text)."""
        block = block or self.root
        head, body, tail = block.shape
        hashes = "#" * (len(block.ancestors) + 2) if block.parent else ""

        def own(part, texts):
            texts = [t.replace("NAME", block.name).replace("NUM", str(block.number)) for t in texts if t is not None]
            texts = [self.indent(block) + text.replace("HASHES", hashes) if text else "" for text in texts]
            return [((block.identity, part, at), text) for at, text in enumerate(texts)]

        lines = own("lead", block.lead) + own("head", [head]) + own("body", body)
        for child in block.children:
            lines += child.gap + self.lines(child)
        lines += own("tail", tail)
        if self.language == "json" and block.parent and block is not block.parent.children[-1]:
            lines[-1] = (lines[-1][0], lines[-1][1] + ",")
        return lines

    def span(self, block):
        """The indexes of its first line, of its head and after its last line."""
        own = self.lines(block)
        first = self.lines().index(own[0])
        return first, first + len(block.lead), first + len(own)

    def text(self, lines):
        return self.line_end.join(text for _, text in lines) + self.line_end * self.has_final_line_end
