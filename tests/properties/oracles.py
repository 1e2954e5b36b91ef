"""What other people's parsers find in a file: each definition as (path, value). None of this is Stet's outline."""

import ast
import functools
import json
import subprocess
import tomllib
import warnings
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

COMMONMARK = MarkdownIt("commonmark").disable("inline")
YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def python_names(node):
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in node.names]
    targets = node.targets if isinstance(node, ast.Assign) else []
    return [target.id for target in targets if isinstance(target, ast.Name)]


def python(text):
    def walk(parent, path, guards):
        for node in ast.iter_child_nodes(parent):
            names = python_names(node)
            for name in names:
                yield (*path, name), (guards, ast.dump(node))
            if names and hasattr(node, "body"):
                yield from walk(node, (*path, node.name), guards)
            elif not isinstance(node, ast.expr):
                yield from walk(node, path, (*guards, type(node).__name__))

    with warnings.catch_warnings(action="ignore"):
        return list(walk(ast.parse(text), (), ()))


@functools.cache
def estree_parser():
    script = Path(__file__).with_name("estree.mjs")
    return subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def javascript_names(node):
    node = node.get("declaration") or node
    match node["type"]:
        case "FunctionDeclaration" | "ClassDeclaration":
            names = [node["id"]]
        case "MethodDefinition" | "PropertyDefinition":
            names = [node["key"]]
        case "VariableDeclaration":
            names = [each["id"] for each in node["declarations"]]
        case "ImportDeclaration":
            names = [each["local"] for each in node["specifiers"]]
        case _:
            names = []
    return [name.get("name") for name in names if name]


def javascript(text):
    def walk(nodes, path):
        for node in nodes:
            names = javascript_names(node)
            for name in names:
                yield (*path, name), node
            declared = node.get("declaration") or node
            if declared["type"] == "ClassDeclaration" and names:
                yield from walk(declared["body"]["body"], (*path, names[0]))

    parser = estree_parser()
    print(json.dumps(text), file=parser.stdin, flush=True)
    answer = parser.stdout.readline()
    assert answer, "the JavaScript parser did not start: run `npm ci`"
    if not (program := json.loads(answer)):
        raise ValueError("not JavaScript")
    return list(walk(program["body"], ()))


def markdown(text):
    tokens = COMMONMARK.parse(text)
    heads = [at for at, token in enumerate(tokens) if token.type == "heading_open" and token.level == 0]
    found, above = [], []
    for at in heads:
        tag = tokens[at].tag
        end = next((later for later in heads if later > at and tokens[later].tag <= tag), len(tokens))
        above = [*(head for head in above if head[0] < tag), (tag, tokens[at + 1].content)]
        value = [(token.type, token.tag, token.info, token.content.rstrip()) for token in tokens[at:end]]
        found.append((tuple(title for _, title in above), value))
    return found


class Pairs(list):
    """A mapping that keeps repeated keys."""


def members(value, path=()):
    pairs = value.items() if isinstance(value, dict) else value if isinstance(value, Pairs) else ()
    for key, member in pairs:
        yield (*path, str(key)), member
        yield from members(member, (*path, str(key)))


def yaml_value(node):
    if isinstance(node, yaml.MappingNode):
        return Pairs((yaml_value(key), yaml_value(value)) for key, value in node.value)
    if isinstance(node, yaml.SequenceNode):
        return [yaml_value(item) for item in node.value]
    # A literal's last line end is the one that a new neighbour may need.
    return node.value.removesuffix("\n")


def yaml_stream(text):
    documents = [yaml_value(node) for node in yaml.compose_all(text, Loader=YAML_LOADER)]
    documents = [document for document in documents if document]
    return [entry for at, each in enumerate(documents) for entry in members(each, (f"document {at}",) if at else ())]


READERS = {
    "python": python,
    "javascript": javascript,
    "markdown": markdown,
    "yaml": yaml_stream,
    "toml": lambda text: list(members(tomllib.loads(text))),
    "json": lambda text: list(members(json.loads(text, object_pairs_hook=Pairs))),
}


def definitions(language, text):
    """None if the text does not parse."""
    try:
        return READERS[language](text)
    except (SyntaxError, ValueError, yaml.YAMLError):
        return None


def altered(before, after, closed):
    """Those of the closed paths that do not stand."""
    old_paths, new_paths = [path for path, _ in before], [path for path, _ in after]

    def is_same_place(old, new):
        if len(old) != len(new) or old[-1] != new[-1]:
            return False
        renamed = [depth + 1 for depth in range(len(old)) if old[depth] != new[depth]]
        return all(
            old[:depth] not in new_paths and new_paths.count(new[:depth]) > old_paths.count(new[:depth])
            for depth in renamed
        )

    def values(entries, path):
        return [value for place, value in entries if is_same_place(path, place)]

    assert all(path in old_paths for path in closed), "the generator and the oracle disagree"
    return [path for path in closed if values(before, path) != values(after, path)]
