"""Records a release into a folder beside this file, which the tests then hold every later build to.

    PYTHONPATH=tests STET_BINARY=RELEASE/build/stet python3 -m compatibility.record NAME RELEASE

RELEASE is a checkout of the release. Only its docs/configuration.md is read, since a binary cannot list its keys.
"""

import contextlib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from compatibility import scenario, stores, surface
from compatibility.replay import Caller, files_as_text, title_of
from support.postgres import Postgres
from support.scripted_model import ScriptedModel
from support.stet import Stet

# These never end by themselves. Every route and tool goes through the first two.
SERVERS = {"serve", "mcp", "lsp"}
# Wording that is not stored.
FREE_TO_CHANGE = r"(error\.(message|hint)|\.label)$"
# The only names that these maps take.
MAP_KEYS = {"annotation.thresholds": "MODIFY", "context.docMapping": "auth", "gadfly.tools": "writing"}
MAP_KEYS |= {"templates": "edit/suggest"}
BASE_SETTINGS = {
    "providers.sample.baseUrl": "http://127.0.0.1:9/v1",
    "providers.sample.model": "sample",
    "models.sample.input": 1,
    "models.sample.output": 1,
    "gadfly.rules[].id": "sample",
    "gadfly.rules[].rule": "Be brief",
    "gadfly.rules[].explanation": "It is long.",
    "gadfly.rules[].questions": ["Why?"],
    "gadfly.rules[].phrases": ["sample"],
    "gadfly.disable": ["tone"],
    "store": "",
}


@contextlib.contextmanager
def new_caller(postgres):
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        stet = Stet(Path(folder).resolve())
        with Caller(stet, model, postgres) as caller:
            yield caller


def save(path, value, depth):
    """One line for each value at `depth`, so that a recording is short and can be searched."""

    def text(value, depth, indent):
        if not depth or not value or not isinstance(value, dict | list):
            return json.dumps(value)
        is_list = isinstance(value, list)
        pairs = [("", each) for each in value] if is_list else [(f"{json.dumps(k)}: ", v) for k, v in value.items()]
        lines = ",\n".join(f"{indent} {key}{text(each, depth - 1, indent + ' ')}" for key, each in pairs)
        return f"[\n{lines}\n{indent}]" if is_list else f"{{\n{lines}\n{indent}}}"

    path.write_text(text(value, depth, "") + "\n")


def config_values(stet, manual):
    """For each key in the manual, a value that the release takes, or all of them if they are a few words."""
    values = {key: [value] for key, value in BASE_SETTINGS.items()}
    assert not (fault := surface.config_fault(stet, BASE_SETTINGS)), fault
    rows = re.findall(r"(?m)^\| (`[a-z].*?) \|(.*)", manual.split("## Variables")[0])
    words = sorted({word for _, rest in rows for word in re.findall(r"`([a-zA-Z-]+)`", rest)} - {"true", "false"})
    words += ["structure", "evidence", "tone", "logic"]
    for written in (key for keys, _ in rows for key in re.findall(r"`(.*?)`", keys)):
        key = written.replace("NAME", MAP_KEYS.get(written.removesuffix(".NAME"), "sample"))

        def taken(candidates, key=key):
            return [each for each in candidates if not surface.config_fault(stet, BASE_SETTINGS | {key: each})]

        if key not in values:
            values[key] = taken(["sample"]) or taken([0.5, 2, True, "30s"]) or taken(words)
            assert values[key], f"no value was found for {key}"
    return values


def record_surface(folder, source, postgres):
    with new_caller(postgres) as caller:
        offer = surface.offer_of(caller)
        save(folder / "offer.json", offer, 4)
        save(folder / "config.json", config_values(caller.stet, (source / "docs/configuration.md").read_text()), 1)
    with new_caller(postgres) as caller:
        scenario.use_everything(author := scenario.Author(caller))
    calls = [
        {"call": call} | ({"status": it["status"], "shape": sorted(surface.shape_of(it["body"]))} if it else {})
        for call, it in zip(author.calls, caller.answers, strict=True)
    ]
    save(folder / "calls.json", calls, 2)

    titles = [title_of(call) for call in author.calls]
    patterns = [f"stet {name} .*" for name in offer["commands"].keys() - SERVERS]
    patterns += [route.replace("{id}", "[^/]+") + r"(\?.*)?" for route in offer["routes"] if "openapi" not in route]
    patterns += [f"MCP {name}" for name in offer["tools"]]
    unused = [pattern for pattern in patterns if not any(re.fullmatch(pattern, title) for title in titles)]
    assert not unused, f"scenario.py never calls {unused}"


def hashed_names(caller):
    """What Gadfly's record ids are made from, after the workspace."""
    dismissals = caller.server.send("GET", "/api/gadfly/dismissals").json["dismissals"]
    rules = caller.server.send("GET", "/api/gadfly/rules").json["rules"]
    names = ["", *caller.stet.tree(), *(rule["id"] for rule in rules)]
    names += [f"{each['file']}\n{each['ruleId']}\n{each['quote'].lower()}" for each in dismissals]
    return [f"\n{name}" for name in names]


def dump_store(folder, postgres, url):
    with new_caller(postgres) as caller:
        stet, setting = caller.stet, stores.Setting(caller.stet.root, 0)
        stet.env |= {"STET_STORE": url} if url else {}
        kept = scenario.fill_store(scenario.Author(caller))
        hashed = hashed_names(caller)
        caller.server.stop()
        files = {"workspace": files_as_text(stet.tree()), "state": {}, "databases": {}}
        dumps = {"postgres.sql": stores.dump_postgres(postgres, url)} if url else {}
        for path in sorted(stet.state.rglob("*")):
            name = setting.blank(str(path.relative_to(stet.state)))
            if path.suffix == ".db":
                files["databases"][name] = dump = re.match("[a-z]+", name)[0] + ".sql"
                dumps[dump] = stores.dump_sqlite(path)
            elif path.is_file() and not name.endswith(("-wal", "-shm")):
                files["state"] |= files_as_text({name: path.read_bytes()})
    save(folder / "files.json", files, 2)
    for name, dump in dumps.items():
        (folder / name).write_text(text := setting.blank(dump, hashed))
        assert not re.search(r"'gadfly\.\w+', '\w", text), "the id of a Gadfly record still depends on the workspace"
    return kept


def record_store(folder, postgres, url=None):
    folder.mkdir()
    kept = dump_store(folder, postgres, url)
    with new_caller(postgres) as caller:
        stores.load(folder, caller.stet, postgres)
        scenario.question_store(author := scenario.Author(caller), kept)

    # What differs between two places and times, such as a new id, does not come from the store.
    runs = []
    for age_s in (600, 7200):
        with new_caller(postgres) as caller:
            setting = stores.load(folder, caller.stet, postgres, age_s)
            runs.append([stores.observe(caller, setting, call) for call in author.calls])
    answers = []
    for call, first, second in zip(author.calls, *runs, strict=True):
        assert first.get("heard", True), f"the release's model never heard {call['heard']!r}"
        steady = {path: value for path, value in first.items() if second.get(path, ...) == value}
        wanted = {
            path: value
            for path, value in steady.items()
            if not path.startswith("body")
            or (re.search(call.get("only", ""), path) and not re.search(FREE_TO_CHANGE, path))
        }
        answers.append({"call": call, "answer": wanted})
    save(folder / "answers.json", answers, 2)


def main(name, source):
    folder = Path(__file__).with_name(name)
    assert not folder.exists(), f"{name} is recorded already"
    with tempfile.TemporaryDirectory() as draft, contextlib.closing(Postgres()) as postgres:
        record_surface(Path(draft), Path(source), postgres)
        record_store(Path(draft, "sqlite"), postgres)
        record_store(Path(draft, "postgres"), postgres, postgres.new_database())
        shutil.copytree(draft, folder)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
