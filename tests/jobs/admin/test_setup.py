"""`stet init` and `stet doctor`."""

import re

from support.scripted_model import KEY, Fault


def checks(stet, code=0, **env):
    return {check["name"]: check for check in stet.run("doctor", "--json", code=code, env=env).json["checks"]}


def test_init_writes_what_it_finds_but_no_key(stet, model):
    model.reply("ok")
    stet.env |= {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{model.url}/v1"}
    stet.write("README.rst", "Hello")
    stet.write("vendor/x.c", "")
    done = stet.run("init", "--json").json
    user = (stet.home / ".config/stet/config.yaml").read_text()
    assert done["providers"] == ["openai"] and "provider: openai" in user and KEY not in user
    assert "path: README.rst" in stet.read("stet.yaml") and "\nignore: [vendor/]" in stet.read("stet.yaml")
    report = stet.run("doctor", "--json").json
    assert report["providers"][0]["ok"] and not any(check["warning"] for check in report["checks"])


def test_the_commented_examples_of_init_are_valid(stet):
    stet.run("init")
    assert checks(stet)["model"]["warning"]
    for path in (stet.home / ".config/stet/config.yaml", stet.root / "stet.yaml"):
        path.write_text(re.sub(r"^# (\s*[-\w ]+:( |$))", r"\1", path.read_text(), flags=re.M))
    report = stet.run("doctor", "--json", "--provider", "builtin", env={"LOCAL_KEY": "k"}).json
    assert "\nproviders:" in (stet.home / ".config/stet/config.yaml").read_text() and "\ngadfly:" in stet.read(
        "stet.yaml"
    )
    assert report["ok"] and not any(check["warning"] for check in report["checks"])


def test_init_replaces_nothing(stet):
    user = stet.configure("broken: [")
    stet.write("stet.yaml", "# mine")
    assert stet.run("init").out.count("Kept") == 2
    assert (user.read_text(), stet.read("stet.yaml")) == ("broken: [", "# mine")


def test_doctor_with_nothing_set_says_how_to_set_a_model(stet):
    found = checks(stet, PATH="")
    assert found["config"]["ok"] and found["store"]["ok"]
    assert "Install" in found["git"]["hint"] and "ANTHROPIC_API_KEY" in found["model"]["hint"]


def test_doctor_says_when_git_is_too_old(stet):
    git = stet.home / "git"
    for version, too_old in {"2.9.5": True, "2.25.1": True, "2.30.2": False, "3.0.0": False}.items():
        git.write_text(f"#!/bin/sh\necho git version {version}\n")
        git.chmod(0o755)
        assert ("too old" in checks(stet, PATH=str(stet.home))["git"]["message"]) == too_old


def test_doctor_goes_on_after_a_broken_config(stet):
    stet.configure("merge:\n  stratgy: simple\n")
    found = checks(stet, code=2)
    assert found["config"]["message"].endswith("config.yaml:2: unknown key merge.stratgy")
    assert found["config"]["hint"] == "Did you mean strategy?" and found["store"]["ok"]


def test_doctor_names_a_prompt_that_does_not_exist(stet):
    stet.write("stet.yaml", "templates: {gadfly/critik: Hello}")
    assert checks(stet, code=2)["config"]["hint"] == "Did you mean gadfly/critic?"


def test_doctor_finds_what_would_stop_gadfly(stet):
    stet.write("stet.yaml", "gadfly: {disable: [fillr]}")
    assert "Did you mean 'filler'?" in checks(stet, code=2)["config"]["hint"]
    stet.write("stet.yaml", 'gadfly: {rules: [{id: a, rule: b, explanation: c, questions: [d], pattern: "("}]}')
    assert "bad pattern" in checks(stet, code=2)["config"]["message"]


def test_doctor_names_the_successor_of_a_retired_model(stet, model):
    model.reply(Fault(404, "model: claude-3-5-sonnet-20241022"))
    stet.configure(model.config("anthropic", model="claude-3-5-sonnet-20241022"))
    assert (
        "is retired (2025-10-28). Use claude-"
        in stet.run("doctor", "--json", code=4).json["providers"][0]["error"]["hint"]
    )
