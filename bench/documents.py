"""Compares the sections that Stet finds in real documents with those that each format's own tool finds, and counts the
documents that the syntax check would refuse as new files. With --growth, times awkward texts at two sizes instead.

Needs docutils, pylatexenc, typst-syntax, nbformat and markdown-it-py from PyPI, and asciidoctor and emacs on PATH."""

import argparse
import json
import re
import resource
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# The depth of each section among the others, and its title's letters and digits.
Sections = list[tuple[int, str]]
LATEX_RANKS = ["part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"]
RUBY = """d = Asciidoctor.load_file(ARGV[0], safe: :secure)
puts JSON.dump(d.find_by(context: :section).map { |s| [s.level, s.instance_variable_get(:@title)] })"""
ELISP = """(progn (require 'org-element) (require 'json) (org-mode) (princ (json-encode (vconcat (org-element-map
(org-element-parse-buffer 'headline) 'headline
(lambda (h) (vector (org-element-property :level h) (org-element-property :raw-value h))))))))"""


def output_of(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def by_docutils(path: Path) -> Sections:
    from docutils import core, nodes

    settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False, "doctitle_xform": False}
    tree = core.publish_doctree(path.read_text(), settings_overrides=settings)

    def walk(node: Any, level: int) -> Iterator[tuple[int, str]]:
        for child in node.children:
            if isinstance(child, nodes.section) and "system-messages" not in child["classes"]:
                yield level, child[0].rawsource
                yield from walk(child, level + 1)

    return list(walk(tree, 1))


def by_pylatexenc(path: Path) -> Sections:
    from pylatexenc import latexwalker, macrospec

    context = latexwalker.get_default_latex_context_db()
    context.add_context_category("all", [macrospec.MacroSpec(name, "*[{") for name in LATEX_RANKS], prepend=True)

    def walk(children: Any) -> Iterator[tuple[int, str]]:
        for node in children or []:
            if getattr(node, "macroname", None) in LATEX_RANKS and node.nodeargd:
                title = node.nodeargd.argnlist[-1].latex_verbatim()
                yield LATEX_RANKS.index(node.macroname), re.sub(r"\\label\{.*?\}|(?<!\\)%.*", "", title)
            yield from walk(getattr(node, "nodelist", None))

    return list(walk(latexwalker.LatexWalker(path.read_text(), latex_context=context).get_latex_nodes()[0]))


def by_typst(path: Path) -> Sections:
    import typst_syntax

    root = typst_syntax.parse(path.read_text())
    if root.is_erroneous():
        raise ValueError(path)
    headings = [node.children() for node in root.children() if node.kind() == typst_syntax.SyntaxKind.HEADING]
    return [(len(parts[0].text()), parts[-1].full_text()) for parts in headings]


def by_nbformat(path: Path) -> Sections:
    import nbformat
    from markdown_it import MarkdownIt

    found: Sections = []
    for cell in nbformat.read(path, 4).cells:  # type: ignore[no-untyped-call]
        tokens = MarkdownIt().parse(cell.source) if cell.cell_type == "markdown" else []
        found += [
            (int(token.tag[1]), tokens[at + 1].content)
            for at, token in enumerate(tokens)
            if token.type == "heading_open" and token.level == 0
        ]
    return found


TOOLS: dict[str, Callable[[Path], Sections]] = {
    ".rst": by_docutils,
    ".tex": by_pylatexenc,
    ".typ": by_typst,
    ".ipynb": by_nbformat,
    ".adoc": lambda path: output_of("ruby", "-rasciidoctor", "-rjson", "-e", RUBY, path),
    ".org": lambda path: output_of("emacs", "-Q", "--batch", path, "--eval", ELISP),
}

# Each is repeated: openers that nothing closes, deep nesting, and very many small blocks.
AWKWARD = {
    ".tex": ["{", "\\section{", "\\section{a}\n", "\\begin{a}\n", "\\a[", "\\url{", "$a\n\n", "% a\n\n", "\\item a\n"],
    ".rst": ["`a ", "``a ", "*a ", "a\n==\n\n", "- ", ".. _a:\n", "== ==\n\n", "|a ", ":a:`", ".. a::\n\n"],
    ".adoc": ["== a\n\n", "[a]\n", "====\n****\n", "<<a ", "+++a ", "a:b[", "* a\n", "ifdef::a[]\n", "_a ", "// a\n\n"],
    ".typ": ["#a[", "= a\n", "<a", "/*", "*_", "#(", "- a\n", "#a[\n= b\n]\n", "$#", "http://a "],
    ".org": ["* a\n", "=a ", "#+begin_a\n", "[[a", "\\(", "- a\n", "#+name: a\n", ":PROPERTIES:\n", "src_a[", "$a "],
}


def comparable(sections: Sections) -> Sections:
    above: list[int] = []
    result = []
    for level, title in sections:
        above = [*(other for other in above if other < level), level]
        result.append((len(above), re.sub(r"\W", "", title)))
    return result


def is_accepted(stet: str, path: Path) -> bool:
    reply = json.dumps({"name": "Write", "input": {"file_path": "new" + path.suffix, "content": path.read_text()}})
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            [stet, "apply", "-", "--dry-run"], input=reply, text=True, capture_output=True, cwd=folder
        )
    if done.returncode != 0:
        print(f"refused {path}: {done.stderr.splitlines()[0]}")
    return done.returncode == 0


def compare(stet: str, paths: list[Path]) -> None:
    counts: dict[str, Counter[str]] = {}
    for path in paths:
        count = counts.setdefault(path.suffix, Counter())
        try:
            theirs = comparable(TOOLS[path.suffix](path))
        except Exception:  # Each tool has errors of its own.
            count["unread by the tool"] += 1
            continue
        blocks = output_of(stet, "outline", path, "--json")["blocks"]
        ours = comparable([(b["level"], b["title"]) for b in blocks if b["kind"] == "section"])
        if ours != theirs:
            first = next((pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]), "")
            print(f"differs {path}: {len(ours)} sections against {len(theirs)} {first}")
        count.update(files=1, accepted=is_accepted(stet, path))
        if ours or theirs:
            count.update({"with sections": 1, "agree": ours == theirs, "sections": len(theirs)})
    for suffix, count in counts.items():
        print(suffix, dict(count))


def seconds_for(stet: str, path: Path, text: str) -> float:
    path.write_text(text)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([stet, "outline", path], capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def growth(stet: str, size: int) -> None:
    print("CPU time for four times the text: 4 is in step, and 16 is quadratic")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, pieces in AWKWARD.items():
            path = Path(folder) / ("a" + suffix)
            ratios = {}
            for piece in pieces:
                small, large = (seconds_for(stet, path, piece * (n // len(piece))) for n in (size, 4 * size))
                ratios[piece] = round(large / small, 1)
            print(suffix, ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    parser.add_argument("--growth", type=int, metavar="BYTES")
    parser.add_argument("files", nargs="*", type=Path)
    arguments = parser.parse_args()
    stet = str(Path(arguments.stet).resolve())
    if arguments.growth:
        growth(stet, arguments.growth)
    compare(stet, arguments.files)


if __name__ == "__main__":
    main()
