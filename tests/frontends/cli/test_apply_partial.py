"""Replies that show only a part of what they mean. None may lose, double or skip anything in silence."""

import pytest

GET = "    def get(self, key):\n        return self.items[key]\n"
NEW_GET = "    def get(self, key, default=None):\n        return self.items.get(key, default)\n"
LOAD = "    def load(self):\n        f = open(self.path)\n        self.items = json.load(f)\n        f.close()\n"
NEW_LOAD = "    def load(self):\n        with open(self.path) as f:\n            self.items = json.load(f)\n"
INIT = "    def __init__(self, path):\n        self.path = path\n        self.items = {}\n"
MAIN = 'def main():\n    store = Store("db.json")\n    store.load()\n    print(store.get("a"))\n'
SIZE = "def size(path):\n    return len(open(path).read())\n"
STORE = f"import json\n\n\nclass Store:\n{INIT}\n{LOAD}\n{GET}\n\n@lru_cache(maxsize=8, typed=True)\n{SIZE}\n\n{MAIN}"
SETTINGS = 'DEBUG = True\nHOST = "localhost"\nPORT = 8000\nTIMEOUT = 30\nRETRIES = 3\nLEVEL = "info"\nLEGACY = False\n'
FILES = {
    "store.py": STORE,
    "settings.py": SETTINGS,
    "a.toml": '[project]\nid = "a"\nversion = "1"\n\n[tool.ruff]\nline-length = 88\nselect = ["E"]\n\n[b]\nc = 1\n',
    "a.json": '{\n  "options": {\n    "to": "es5",\n    "strict": false,\n    "out": "a"\n  },\n  "only": ["b"]\n}\n',
    "a.css": "body {\n  margin: 0;\n  color: #222;\n}\n\n" + "".join(f".{n} {{\n  top: {n};\n}}\n\n" for n in "abcdef"),
    "Dockerfile": "FROM python\nEXPOSE 8000\n",
}
NEW_PORT = "settings.py\n<<<<<<< SEARCH\nPORT = 8000\n=======\nPORT = 9000\n>>>>>>> REPLACE\n\n"


def block(lead_in, text, language=""):
    return f"{lead_in}\n```{language}\n{text}```\n\n"


def applied(stet, reply, code=0):
    for name, text in FILES.items():
        stet.write(name, text)
    return stet.run("apply", "-", "--json", stdin=reply, code=code)


def refusal_code(stet, reply):
    done = applied(stet, reply, code=1)
    assert {name: stet.read(name) for name in FILES} == FILES
    return done.json["error"]["edits"][0]["code"]


@pytest.mark.parametrize("dropped", ["DEBUG = True\n", "LEGACY = False\n"])
def test_a_changed_file_without_one_end_is_whole_only_if_announced(stet, dropped):
    text = SETTINGS.replace("8000", "9000").replace(dropped, "")
    assert refusal_code(stet, block("settings.py", text)) == "fragment"
    applied(stet, block("Here is the full file.\nsettings.py", text))
    assert stet.read("settings.py") == text


SKETCHES = {
    "last_line_of_function": ("store.py", NEW_LOAD, "fragment"),
    "function_twice": ("store.py", f"class Store:\n    def load(self): ...  # unchanged\n\n{NEW_GET}", "ambiguous"),
    "constant_twice": ("settings.py", 'HOST = "localhost"\nLEVEL = "debug"\n', "ambiguous"),
    "key_twice": ("a.toml", '[project]\nversion = "2"\n', "ambiguous"),
    "passed_key": ("a.toml", '[tool.ruff]\nselect = ["E"]\n\n[b]\nc = 2\n', "fragment"),
    "decorator": ("store.py", f"@cache\n{SIZE}", "ambiguous"),
    "foreign_comment": ("store.py", 'def main():\n    store = Store("x.json")\n    # eccetera\n', "elision"),
    "closing_path": ("a.json", '{\n  "options": {\n    // ...\n    "strict": true,\n    // ...\n  }\n}\n', "ambiguous"),
    "at_rule": ("a.css", "@media print {\n  body {\n    color: #000;\n  }\n}\n", "ambiguous"),
}


@pytest.mark.parametrize(("name", "text", "code"), SKETCHES.values(), ids=SKETCHES)
def test_a_sketch_that_would_lose_or_double_lines_is_refused(stet, name, text, code):
    assert refusal_code(stet, block(name, text)) == code


@pytest.mark.parametrize("comment", ["其他方法保持不变", "остальной код без изменений"])
def test_an_elision_in_another_language_is_not_written(stet, comment):
    applied(stet, block("store.py", f"class Store:\n    # {comment}\n\n{NEW_GET}"))
    assert stet.read("store.py") == STORE.replace(GET, NEW_GET)


def test_a_block_for_the_end_replaces_nothing_further_up(stet):
    assert refusal_code(stet, block("Add to the end of `a.css`:", "body {\n  color: #eee;\n}\n")) == "ambiguous"


def test_the_full_file_settles_a_step_that_is_unclear(stet):
    text = STORE.replace(LOAD, NEW_LOAD)
    applied(stet, block("Update `store.py`:", NEW_LOAD) + block("### Complete `store.py`", text))
    assert stet.read("store.py") == text


@pytest.mark.parametrize(
    "rest",
    [
        block("Und außerdem:", "TIMEOUT = 60\n", "python"),
        block("The Dockerfile needs the same port:", "EXPOSE 9000\n"),
        block("Also update the title of your page:", "<title>Shop</title>\n", "html"),
        block("And in the deploy script, change the host:", "HOST=example.org\n", "bash"),
        block("And delete the old flag:", "LEGACY = False\n", "python"),
    ],
    ids=["constant", "named_file", "other_language", "script", "deletion"],
)
def test_half_of_a_reply_is_not_made(stet, rest):
    assert refusal_code(stet, NEW_PORT + rest) == "ambiguous"


def test_an_example_beside_an_edit_is_skipped(stet):
    applied(stet, NEW_PORT + block("You can now import it:", "from settings import PORT\n", "python"))
    assert stet.read("settings.py") == SETTINGS.replace("8000", "9000")


def test_old_text_shown_last_does_not_undo_the_edit(stet):
    reply = block("Dans `store.py`, utilisez :", NEW_GET) + block("au lieu de :", GET)
    assert refusal_code(stet, reply) == "ambiguous"
