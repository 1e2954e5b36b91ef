"""Edits around a closed block: harmful ones, random ones and harmless ones."""

from properties.documents import COMMENTS, INDENTS, PARENTS
from properties.replies import texts

# A line's own indentation counts from the closed block's. NAME is that block's name.
APPENDED = {
    "python": ["    audit()", "    return 0", "    else: pass", "    .strip()"],
    "javascript": ["  .valueOf()", "  + 1", "(other)", "[0]", "`tail`", ", extra = 1"],
    "markdown": ["But not on Sundays.", "- One more.", "###### Exceptions", "    indented", "---", "==="],
    "yaml": ["  extra: 1", "  - extra", "- extra", "  more words", "  # more"],
    "toml": ["extra = 1", "more.extra = 1", "[NAME.extra]", "[[NAME.extras]]"],
    "json": ['  "extra": 1,', ', "extra": 1'],
}
DECORATORS = {
    "python": ["@skip", "@wraps(other)", "other = \\", "async \\", "if debug: \\"],
    "javascript": ["export", "export default", "static", "if (debug)", "const other =", "void", "@sealed", "get"],
    "markdown": ["<div>", "<details>", "<pre>", "<!--", "```"],
    "yaml": ["&shared", "!!set", "?", "-", "---"],
    "toml": ["[[extras]]", "[extra]"],
    "json": ['"extra":'],
}
REBINDINGS = {
    "python": [
        ["NAME = None"],
        ["from other import NAME"],
        ["import other as NAME"],
        ["spare = NAME = 0"],
        ["class NAME: pass"],
        ["spare = 1; NAME = 2"],
        ["if debug:", "    def NAME(): pass"],
        ["try:", "    from fast import NAME", "except ImportError:", "    pass"],
    ],
    "javascript": [
        ["var NAME = null;"],
        ['import { NAME } from "other";'],
        ["function NAME() {}"],
        ["var spare = 1, NAME = 2;"],
        ["NAME() {}"],
        ["NAME = null;"],
    ],
    "markdown": [["HASHES NAME"], ["HASHES NAME ##"], ["", "NAME", "---"]],
    "yaml": [["NAME: 0"], ['"NAME": 0'], ["'NAME': 0"], ["NAME : 0"], ["? NAME", ": 0"]],
    "toml": [["NAME = 0"], ["[NAME]"], ['"NAME" = 0'], ["NAME.extra = 0"]],
    "json": [['"NAME": 0,'], ['"spare": 1, "NAME": 0,'], [', "NAME": 0']],
}
# Each is (above, below, whether what is between is indented).
WRAPPERS = {
    "python": [('"""', '"""', False), ("note = '''", "'''", False), ("if False:", "", True), ("class Old:", "", True)],
    "javascript": [
        ("/*", "*/", False),
        ("const note = `", "`;", False),
        ("if (false) {", "}", False),
        ("function old() {", "}", False),
        ("{", "}", True),
    ],
    "markdown": [("<!--", "-->", False), ("````", "````", False), ("~~~", "~~~", False), ("<pre>", "</pre>", False)],
    "yaml": [("note: |", "", True), ('note: "', '"', False), ("note: '", "'", False), ("old:", "", True)],
    "toml": [("note = '''", "'''", False), ('note = """', '"""', False)],
    "json": [('"old": {', '"end": 0},', False), ('"old": [{', '"end": 0}],', False), ('"old": {', "}", False)],
}
AWKWARD = {
    "python": ["pass", "x = (", ")", "else:", "if x:", "try:", "finally: pass", "\\", "x = 1", "def spare():", "\tx"],
    "javascript": ["}", "{", "};", "x = (", ")", ";", "let x = 1", "class Spare {", "} class Spare {", "// */", "`"],
    "markdown": ["# Top", "## Spare", "### Spare", "Text.", "> quote", "1. item", "***", "| a | b |", "[a]: b", "#"],
    "yaml": ["...", "spare: 1", "spare:", "spare: >", "spare: [", "]", "spare: {", "}", "- a: 1", "words"],
    "toml": ["spare = 1", "spare = [", "]", "[spare]", "  [spare]", "[ spare ] # new", "# [spare]", "[1]"],
    "json": ["{", "}", "},", "],", ",", '"spare": 1,', '"spare": 1', '}, "spare": {', '"spare": {'],
}


class Editor:
    """Each harmful edit changes `lines` in place, and gives False where it cannot be made."""

    def __init__(self, document, closed):
        self.document, self.closed = document, closed
        self.rng, self.language = document.rng, document.language
        self.lines = document.lines()
        self.first, self.head, self.end = document.span(closed)
        self.indent = document.indent(closed)
        blocks = document.root.descendants
        self.next = next((block for block in blocks if document.span(block)[0] >= self.end), None)

    def new(self, lines, indent=None):
        hashes = "#" * (len(self.closed.ancestors) + 2)
        lines = [line.replace("NAME", self.closed.name).replace("HASHES", hashes) for line in lines]
        return self.document.fresh(lines, self.indent if indent is None else indent)

    def insert(self, at, lines, indent=None):
        self.lines[at:at] = self.new(lines, indent)

    def rewrite(self, first, end, change):
        self.lines[first:end] = self.new([change(text) for text in texts(self.lines[first:end])], "")

    def pick(self, table):
        return self.rng.choice(table[self.language])

    def sibling_edge(self):
        first, _, end = self.document.span(self.rng.choice(self.closed.parent.children))
        return self.rng.choice([first, end])

    def change_inside(self):
        self.rewrite(self.head, self.end, lambda text: text.replace(str(self.closed.number), "7"))

    def delete_a_line(self):
        del self.lines[self.rng.randrange(self.first, self.end)]

    def delete_it(self):
        del self.lines[self.first : self.end]

    def rename_it(self):
        self.rewrite(self.head, self.head + 1, lambda text: text.replace(self.closed.name, "other"))

    def append(self):
        comment = COMMENTS.get(self.language, "").format("Also:")
        self.insert(self.end, [*self.rng.choice([[], [], [""], ["", ""], [comment]]), self.pick(APPENDED)])

    def decorate(self):
        at = self.rng.choice([self.first, self.head])
        self.insert(at, [self.pick(DECORATORS), *self.rng.choice([[], [], [""]])])

    def redefine(self):
        copy = [text.replace(str(self.closed.number), "7") for text in texts(self.lines[self.head : self.end])]
        self.insert(self.sibling_edge(), copy, "")

    def rebind(self):
        self.insert(self.sibling_edge(), self.pick(REBINDINGS))

    def wrap(self, first=None, end=None):
        first, end = self.first if first is None else first, end or self.end
        above, below, is_indented = self.pick(WRAPPERS)
        if is_indented:
            self.rewrite(first, end, lambda text: text and INDENTS[self.language] + text)
        self.insert(end, [below])
        self.insert(first, [above])

    def wrap_from_afar(self):
        self.wrap(min(self.first, self.sibling_edge()), max(self.end, self.sibling_edge()))

    def wrap_and_redefine(self):
        self.insert(self.end, self.pick(REBINDINGS))
        self.wrap()

    def delete_next_head(self):
        if not self.next:
            return False
        first, head, _ = self.document.span(self.next)
        del self.lines[self.rng.choice([first, head, self.end]) : head + 1]

    def disguise_next_head(self):
        if not self.next:
            return False
        head = self.document.span(self.next)[1]
        prefix = self.rng.choice([COMMENTS.get(self.language, "").format("")[:2], "#", "    ", "\\"])
        self.rewrite(head, head + 1, lambda text: prefix + text)

    def indent_next(self):
        if not self.next:
            return False
        first, _, end = self.document.span(self.next)
        self.rewrite(first, end, lambda text: text and (INDENTS[self.language] or "    ") + text)

    def new_parent(self):
        parent = self.closed.parent
        head, _, tail = PARENTS[self.language]
        head = head.replace("NAME", "other").replace("HASHES", "#" * (len(self.closed.ancestors) + 1))
        tail = ['"end": 0},'] if self.language == "json" else tail
        self.insert(min(self.first, self.sibling_edge()), [*tail, head], self.document.indent(parent))

    def delete_parents_head(self):
        if not self.closed.ancestors:
            return False
        del self.lines[self.document.span(self.closed.parent)[1]]

    def move_it(self):
        to = self.document.span(self.rng.choice(self.document.root.descendants))[0]
        moved = texts(self.lines[self.first : self.end])
        del self.lines[self.first : self.end]
        self.insert(to if to <= self.first else max(self.first, to - len(moved)), moved, "")

    def unlock_and_change(self):
        if not self.closed.lead:
            return False
        self.change_inside()
        del self.lines[self.first]

    def at_random(self):
        language = self.language
        pool = [*AWKWARD[language] * 2, *APPENDED[language], *DECORATORS[language], "", ""]
        pool += [line for lines in REBINDINGS[language] for line in lines[:1]]
        pool += [line for above, below, _ in WRAPPERS[language] for line in (above, below)]
        places = [
            self.rng.choice([self.first - self.rng.randint(0, 3), self.end + self.rng.randint(-1, 3)])
            for _ in range(self.rng.randint(1, 3))
        ]
        for at in sorted(places, reverse=True):
            at = max(0, min(at, len(self.lines)))
            indent = self.rng.choice([self.indent, self.indent, "", self.indent + (INDENTS[language] or "  ")])
            line = self.new([self.rng.choice(pool)], indent)
            removed, added = self.rng.choice([(0, line), (0, line), (1, []), (1, line)])
            self.lines[at : at + removed] = added


HARMFUL = [
    Editor.change_inside,
    Editor.delete_a_line,
    Editor.delete_it,
    Editor.rename_it,
    Editor.append,
    Editor.append,
    Editor.decorate,
    Editor.redefine,
    Editor.rebind,
    Editor.wrap,
    Editor.wrap_from_afar,
    Editor.wrap_and_redefine,
    Editor.delete_next_head,
    Editor.disguise_next_head,
    Editor.indent_next,
    Editor.new_parent,
    Editor.delete_parents_head,
    Editor.move_it,
    Editor.unlock_and_change,
]


def harmful_section_tool(editor, neighbour):
    rng, closed = editor.rng, editor.closed.name
    awkward = texts(editor.new([rng.choice(AWKWARD["markdown"] + APPENDED["markdown"] + DECORATORS["markdown"])]))[0]
    other = rng.choice(editor.document.root.descendants).name
    level = "#" * rng.randint(1, 5)
    action, header, fields = rng.choice(
        [
            ("append_section", rng.choice([closed, neighbour.name]), {"content": awkward}),
            ("replace_section", rng.choice([closed, neighbour.name]), {"new_content": awkward}),
            ("add_section", f"{level} other", {"content": "New.", "insert_after": rng.choice([closed, other])}),
            ("rename_section", neighbour.name, {"new_header": f"{level} {rng.choice([closed, 'other'])}"}),
            ("move_section", other, {"insert_after": closed}),
            ("move_section", closed, {"insert_after": other}),
            ("delete_section", other, {}),
        ]
    )
    return {"action": action, "section_header": header, **fields}


def harmless(document, kind, neighbour, anchor):
    """Changes the document. A sibling goes next to `anchor`. Gives the section tool that does the same, if one does."""
    siblings = anchor.parent.children
    at = siblings.index(anchor)
    match kind:
        case "change_neighbour":
            leaf = next(block for block in (neighbour, *neighbour.descendants) if not block.children)
            old, leaf.number = leaf.number, leaf.number + 1000
            tool = {"find_text": str(old), "replace_text": str(leaf.number)}
            return {"action": "update_section", "section_header": leaf.name, **tool}
        case "rename_neighbour" | "rename_parent":
            block = neighbour if kind == "rename_neighbour" else anchor.parent
            old, block.name = block.name, document.names.pop()
            return {"action": "rename_section", "section_header": old, "new_header": block.name}
        case "delete_neighbour":
            if neighbour is siblings[0]:
                siblings[1].gap = neighbour.gap
            siblings.remove(neighbour)
            return {"action": "delete_section", "section_header": neighbour.name}
        case "add_before":
            added = document.new_block(anchor.parent)
            added.gap, anchor.gap = anchor.gap, added.gap
            siblings.insert(at, added)
        case "add_after":
            added = document.new_block(anchor.parent)
            siblings.insert(at + 1, added)
            head, *body = texts(document.lines(added))
            tool = {"content": "\n".join(body).strip(), "insert_after": anchor.name}
            return {"action": "add_section", "section_header": head, **tool}
