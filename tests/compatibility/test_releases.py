"""Whatever a recorded release offered is still offered, and whatever it stored still gives the same answers.

A failure here means that the product broke a promise: a recording is never edited. record.py adds a release.
"""

import json
import shutil
from pathlib import Path

import pytest
from compatibility import stores, surface
from compatibility.replay import Caller, title_of

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/offer.json"))
FIRST = Path(__file__).with_name("e24bf56")
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def caller(stet, model, postgres):
    with Caller(stet, model, postgres) as made:
        yield made


def read(path):
    return json.loads(path.read_text())


def assert_none(faults):
    assert not faults, "\n".join(faults)


def in_full(call):
    """The first release had no memory: it sent a branch again although nothing had changed, as `--full` now does."""
    if call.get("cli", [])[:2] == ["review", "branch"]:
        return call | {"cli": [*call["cli"], "--full"]}
    return call | {"arguments": call["arguments"] | {"full": True}} if call.get("mcp") == "review" else call


def lost_in_replay(caller, recorded):
    faults = []
    for each in recorded:
        answer, title = caller.make(in_full(each["call"])), title_of(each["call"])
        if answer.get("status") != each.get("status"):
            faults.append(f"{title}: gave {each['status']}, and now {str(answer)[:400]}")
        elif answer and (lost := set(each["shape"]) - surface.shape_of(answer["body"])):
            faults.append(f"{title}: no longer gives {sorted(lost)}")
    return faults


def changed_answers(caller, folder):
    setting, faults = stores.load(folder, caller.stet, caller.postgres), []
    for each in read(folder / "answers.json"):
        seen = stores.observe(caller, setting, each["call"])
        changed = [
            f"{title_of(each['call'])}: {path} was {value!r}, and is {seen.get(path, 'missing')!r}"
            for path, value in each["answer"].items()
            if seen.get(path, ...) != value
        ]
        faults += changed[:8]
    return faults


@each_release
def test_commands_flags_routes_tools_and_capabilities_are_still_offered(caller, release):
    assert_none(surface.losses(read(release / "offer.json"), surface.offer_of(caller)))


@each_release
def test_config_keys_still_take_their_values(stet, release):
    values = read(release / "config.json")
    for turn in range(max(map(len, values.values()))):
        assert not surface.config_fault(stet, {key: each[turn % len(each)] for key, each in values.items()})
    assert "noSuchKey" in surface.config_fault(stet, {"edit.noSuchKey": 1})


@each_release
def test_the_same_calls_give_the_same_fields(caller, release):
    assert_none(lost_in_replay(caller, read(release / "calls.json")))


@each_release
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_store_gives_the_same_answers(caller, release, store):
    assert_none(changed_answers(caller, release / store))


def test_a_loss_from_the_offer_is_noticed():
    old, new = read(FIRST / "offer.json"), read(FIRST / "offer.json")
    del new["commands"]["review fix"], new["commands"]["edit"]["flags"]["-m"], new["routes"]["GET /api/files"]
    new["routes"]["POST /api/locate"]["request"]["$.leftCtx"]["required"] = True
    new["routes"]["POST /api/locate"]["response"]["$.confidence"]["types"] = ["string"]
    new["tools"]["edit_section"]["request"]["$.action"]["values"].remove("move_section")
    new["lsp"].remove("executeCommandProvider.commands[] = stet.review.fix")
    assert len(surface.losses(old, new)) == 7
    assert surface.losses(old, old) == []


def test_a_lost_field_is_noticed(caller):
    call = {"cli": ["log", "--json"]}
    recorded = [{"call": call, "status": 0, "shape": ["$.changes: string"]}, {"call": call, "status": 1, "shape": []}]
    assert len(lost_in_replay(caller, recorded)) == 2


def test_a_misread_store_is_noticed(caller, tmp_path):
    """Changing what is stored has the effect of a build that reads it as something else."""
    folder = shutil.copytree(FIRST / "sqlite", tmp_path / "recording")
    text = (folder / "records.sql").read_text()
    for old, new in [
        ('"severity":"critical"', '"severity":"low"'),
        ('"accepted":false', '"accepted":true'),
        ('"directive":"DELETE THIS"', '"directive":"MODIFY THIS"'),
        ('"kind":2', '"kind":0'),
        ("'conversation'", "'forgotten'"),
    ]:
        assert old in text
        text = text.replace(old, new)
    (folder / "records.sql").write_text(text)
    faults = "\n".join(changed_answers(caller, folder))
    for sign in (
        "was 'critical'",
        "was 'rejected'",
        "heard was True",
        "pending/doomed.txt",
        "stet edit --continue",
    ):
        assert sign in faults
