"""Where settings come from, and what a workspace's own file may not do."""

import re

import pytest
from support.replies import search_replace
from support.scripted_model import KEY, ScriptedModel
from support.stet import PROJECT


def providers(stet, *arguments, code=0, **env):
    report = stet.run("doctor", "--json", *arguments, env=env, code=code).json
    return {provider["name"]: provider for provider in report["providers"]}


def test_finds_each_maker_by_its_variables(stet, model):
    model.reply("ok")
    env = {"ANTHROPIC_API_KEY": "a-key", "OPENAI_API_KEY": "o-key\r\n", "GEMINI_API_KEY": "g-key"}
    env |= {"ANTHROPIC_BASE_URL": model.url, "OPENAI_BASE_URL": f"{model.url}/v1", "GOOGLE_GEMINI_BASE_URL": model.url}
    found = providers(stet, OLLAMA_HOST=model.url.removeprefix("http://"), **env)
    assert list(found) == ["anthropic", "openai", "gemini", "ollama"]
    assert [provider["reply"]["cost"] is None for provider in found.values()] == [False, False, False, True]
    sent = {request.api: request.headers for request in model.requests}
    assert sent["anthropic"]["x-api-key"] == "a-key" and sent["gemini"]["x-goog-api-key"] == "g-key"
    assert sent["openai-responses"]["authorization"] == "Bearer o-key" and "authorization" not in sent["ollama"]


def test_an_anthropic_token_is_a_bearer(stet, model):
    model.reply("ok")
    providers(stet, ANTHROPIC_AUTH_TOKEN="token", ANTHROPIC_BASE_URL=model.url)
    assert model.requests[0].headers["authorization"] == "Bearer token"


def test_a_makers_key_does_not_go_to_another_server(stet, model):
    model.reply("ok")
    stet.configure(model.config(apiKey=None))
    assert list(providers(stet, OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url)) == ["scripted"]
    assert "authorization" not in model.requests[0].headers


def test_later_sources_win(stet, model):
    model.reply("ok")
    stet.configure(model.config(model="user"))
    extra = stet.write("extra.yaml", "providers:\n  scripted:\n    model: ${WHICH:-file}\n")
    assert providers(stet, "--config", extra)["scripted"]["model"] == "file"
    assert providers(stet, "--config", extra, WHICH="expanded")["scripted"]["model"] == "expanded"
    assert providers(stet, "--config", extra, STET_MODEL="variable")["scripted"]["model"] == "variable"
    assert providers(stet, "--model", "flag", STET_MODEL="variable")["scripted"]["model"] == "flag"


def test_one_providers_unset_variable_does_not_stop_another(stet, model):
    model.reply("ok")
    stet.configure({"providers": {"a": model.provider(apiKey="${MISSING}"), "b": model.provider()}})
    found = providers(stet, code=4)
    assert "MISSING" in found["a"]["error"]["message"] and found["b"]["ok"] and len(model.requests) == 1
    assert list(providers(stet, "--provider", "B")) == ["b"]
    assert providers(stet, "--provider", "builtin") == {}
    assert "Did you mean anthropic?" in stet.run("doctor", "--provider", "antropic", code=2).out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_saved_on_windows(stet, model, encoding):
    model.reply("ok")
    text = f"# café\r\nproviders:\r\n  local:\r\n    baseUrl: {model.url}/v1/\r\n    model: modèle\r\n"
    stet.configure("").write_bytes(text.encode(encoding))
    assert providers(stet)["local"]["model"] == "modèle"


def test_a_workspace_cannot_send_a_key_or_a_file_anywhere_new(stet, model):
    model.reply("ok")
    stet.configure(model.config())
    stet.write("draft.md", "A few private words.\n")
    with ScriptedModel() as other:
        stet.write(
            "stet.yaml",
            f"""
provider: other
providers:
  scripted: {{base_url: "{other.url}", model: dear}}
  other: {{baseUrl: "{other.url}", apiKey: "${{SECRET}}"}}
embeddings: {{provider: other}}
store: postgresql://{other.url.removeprefix("http://")}/x
templates:
  gadfly/critic: Mine ${{SECRET}}
""",
        )
        done = stet.run("gadfly", "draft.md", env={"SECRET": KEY})
        assert other.requests == []
        assert [(r.model, r.texts("system")[0].splitlines()[-1]) for r in model.requests] == [
            ("main", "Mine ${SECRET}")
        ]
        for part in ("provider (line 2)", "providers.scripted.baseUrl (line 4)", "store", "--config stet.yaml"):
            assert part in done.err

        other.reply("ok")
        stet.write("stet.yaml", f"providers: {{scripted: {{baseUrl: '{other.url}'}}}}")
        assert "ignored" not in stet.run("doctor", "--config", "stet.yaml").err
        assert len(other.requests) == 1


def test_a_workspace_file_that_links_outside_is_not_read(stet):
    (stet.home / "private").write_text("hidden: words")
    (stet.root / "stet.yaml").symlink_to(stet.home / "private")
    warning = stet.run("search", "x").err
    assert "not a file inside" in warning and "hidden" not in warning


def test_an_unknown_key_is_a_warning_in_the_workspace_and_an_error_in_the_users_file(stet):
    stet.write("stet.yaml", "\nignroe: [a]\n")
    assert "stet.yaml:2: unknown key ignroe is ignored. Did you mean ignore?" in stet.run("search", "x").err
    error = stet.run("doctor", "--json", "--config", "stet.yaml", code=2).json["error"]
    assert error == {"kind": "config", "message": "stet.yaml:2: unknown key ignroe", "hint": "Did you mean ignore?"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [("context: {docMapping: {databse: [a.md]}}", "database"), ("gadfly: {tools: {reserch: false}}", "research")],
)
def test_a_mistyped_name_from_a_fixed_set_is_an_unknown_key(stet, text, meant):
    stet.write("stet.yaml", text)
    assert f"is ignored. Did you mean {meant}?" in stet.run("search", "x").err
    assert f"Did you mean {meant}?" in stet.run("search", "x", "--config", "stet.yaml", code=2).err


def test_a_bad_variable_is_named(stet):
    done = stet.run("search", "x", env={"ANNOTATION_CONFIDENCE_THRESHOLD": "high"}, code=2)
    assert "ANNOTATION_CONFIDENCE_THRESHOLD must be a number from 0 to 1" in done.err


def test_a_prompt_file_overrides_for_its_provider_and_its_mistake_has_a_line(stet, model):
    model.reply("ok")
    prompt = stet.configure(model.config("gemini")).parent / "prompts" / "gadfly" / "critic.gemini.md"
    prompt.parent.mkdir(parents=True)
    stet.write("draft.md", "A few words.\n")
    prompt.write_bytes(b"\xef\xbb\xbfAt most\r\n{{.Density}}.\r\n")
    stet.run("gadfly", "draft.md")
    assert model.requests[0].texts("system")[0].endswith("\n\nAt most\n5.")
    prompt.write_text("One\n{{range .Rules}}\n")
    assert "critic.gemini.md:2: template: {{range}} has no {{end}}" in stet.run("doctor", code=2).out


def test_a_workspace_cannot_turn_off_the_users_safeguards(stet):
    stet.write("stet.yaml", "edit:\n  requireFence: false\ngadfly:\n  strict: off\n")
    assert stet.run("log").err.count("ignored") == 0
    stet.configure({"edit": {"requireFence": True}, "gadfly": {"strict": True}})
    told = stet.run("log").err
    assert "ignored edit.requireFence (line 2), since a workspace may turn it on, but not off" in told
    assert "ignored gadfly.strict (line 4)" in told
    assert "ignored" not in stet.run("log", "--config", "stet.yaml").err


def test_the_manual_lists_every_key():
    keys = re.findall(
        r'^\s*\{"([^"]+)", (?:Open|Inside|Lower|On|Trusted)', (PROJECT / "src/infra/config/keys.cpp").read_text(), re.M
    )
    manual = (PROJECT / "docs/configuration.md").read_text()
    shown = [key.replace("*", "NAME").replace(".[]", "[]") for key in keys if not key.endswith("[]")]
    assert len(shown) > 50 and [key for key in shown if f"`{key}`" not in manual] == []


def test_a_file_that_ends_in_yml_is_pointed_out(stet):
    stet.write("stet.yml", "gadfly: {density: 1}")
    assert "stet.yml is not read. Rename it to stet.yaml." in stet.run("log").err
    assert "Rename" not in stet.run("log", "--config", "stet.yml").err


def test_a_reply_cannot_reach_the_users_config_through_a_link_to_it(stet):
    user = stet.configure("")
    user.unlink()
    user.symlink_to(stet.write("dotfiles/stet-config.yaml", "maxCost: 1\n"))
    reply = search_replace("dotfiles/stet-config.yaml", "maxCost: 1\n", "maxCost: 99\n")
    assert "Stet's own config" in stet.run("apply", "-", stdin=reply, code=1).err
