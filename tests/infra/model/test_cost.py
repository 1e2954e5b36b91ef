"""Prices, the usage record and the cost limit."""

import json
import sqlite3
from contextlib import closing

import pytest
from support.scripted_model import Fault, Reply
from support.stet import PROJECT

PRICES = {"models": {"main": {"input": 10, "output": 100, "cacheRead": 1}}}


def usage_records(stet):
    with closing(sqlite3.connect(stet.state / "records.db")) as store:
        return [json.loads(body) for (body,) in store.execute("SELECT body FROM stet_records WHERE kind = 'usage'")]


@pytest.mark.parametrize("api", ["anthropic", "openai-responses", "openai-chat", "gemini"])
def test_a_call_is_priced_recorded_and_totalled(stet, model, api):
    model.reply(Reply("ok", tokens=(3000, 100), cached=2000))
    stet.configure(model.config(api) | PRICES)
    assert "1 model call, 3000 tokens in and 100 out, $0.0220" in stet.run("doctor").err
    [record] = usage_records(stet)
    assert record.pop("latencyMs") >= 0 and record.pop("cost") == pytest.approx(0.022)
    assert record == {
        "provider": "scripted",
        "model": "main",
        "purpose": "doctor",
        "inputTokens": 3000,
        "outputTokens": 100,
        "cacheReadTokens": 2000,
        "cacheWriteTokens": 0,
        "outcome": "done",
    }


@pytest.mark.parametrize(
    ("name", "tokens", "cost"),
    [("claude-haiku-5-5-20261001", 100_000, 0.0105), ("claude-haiku-5-5", 200_000, 0.1025), ("claude-9", 1, None)],
)
def test_built_in_prices(stet, model, name, tokens, cost):
    model.reply(Reply("ok", tokens=(tokens, 1000)))
    stet.configure(model.config("anthropic", model=name))
    assert ("unpriced" in stet.run("doctor").err) == (cost is None)
    assert usage_records(stet)[0]["cost"] == pytest.approx(cost)


def test_a_server_that_reports_no_usage_is_not_free(stet, model):
    model.reply(Fault(200, body={"choices": [{"message": {"content": "x" * 400}, "finish_reason": "stop"}]}))
    stet.configure(model.config() | PRICES)
    assert stet.run("doctor", "--json").json["usage"]["cost"] > 0.01


def test_a_reply_that_was_cut_off_is_still_paid_for(stet, model):
    model.reply(Reply("half", stop="truncated", tokens=(0, 1000)))
    stet.configure(model.config() | PRICES)
    stet.run("doctor", code=4)
    assert usage_records(stet)[0]["outcome"] == "truncated" and usage_records(stet)[0]["cost"] >= 0.1


@pytest.mark.parametrize(("prices", "cause"), [(PRICES, "could cost"), ({}, "unpriced")])
def test_the_limit_stops_a_call_before_it_is_sent(stet, model, prices, cause):
    stet.configure(model.config() | prices)
    error = stet.run("doctor", "--json", "--max-cost", "$0.01", code=4).json["providers"][0]["error"]
    assert error["kind"] == "budget" and cause in error["message"] and model.requests == []


def test_calls_at_once_stay_under_the_limit_even_if_each_uses_all_it_may(stet, model):
    model.reply(lambda request: Reply("ok", tokens=(request.size // 3, request.body["max_tokens"])))
    stet.configure({"providers": {name: model.provider() for name in "abc"}} | PRICES)
    assert 0.4 < stet.run("doctor", "--json", "--max-cost", "0.5", code=4).json["usage"]["cost"] <= 0.5


def test_calls_wait_for_money_that_another_has_only_reserved(stet, model):
    model.reply(Reply("ok", delay=0.05))
    stet.configure({"providers": {name: model.provider() for name in "abc"}} | PRICES)
    assert stet.run("doctor", "--json", "--max-cost", "0.5").json["usage"]["calls"] == 3


@pytest.mark.parametrize(("name", "limit"), [("gpt-6.2-sol", None), ("main", 128_000)])
def test_an_ample_cost_limit_does_not_shorten_the_reply(stet, model, name, limit):
    model.reply(Reply("half", stop="truncated"))
    stet.configure(model.config("openai-responses", model=name) | PRICES)
    assert "--max-cost" not in stet.run("doctor", "--max-cost", "100", code=4).out
    assert model.requests[0].body.get("max_output_tokens") == limit
    assert "Raise --max-cost" in stet.run("doctor", "--max-cost", "0.1", code=4).out


def test_a_stalled_attempt_counts_against_the_limit(stet, model):
    model.reply(Reply("never", delay=600))
    stet.configure(model.config(maxRetries=4, stallTimeout="150ms") | PRICES)
    done = stet.run("doctor", "--json", "--max-cost", "0.06", code=4).json
    error = done["providers"][0]["error"]
    assert len(model.requests) == 1 and 0.05 < done["usage"]["cost"] <= 0.06
    assert error["kind"] == "budget" and "sent nothing" in error["message"]


def test_a_rejected_attempt_costs_nothing(stet, model):
    model.reply(Fault(503, headers={"retry-after-ms": "1"}), Reply("ok", tokens=(100, 10)))
    stet.configure(model.config(maxRetries=1) | PRICES)
    assert stet.run("doctor", "--json", "--max-cost", "0.06").json["usage"]["cost"] == pytest.approx(0.002)


@pytest.mark.parametrize("prices", [PRICES, {}])
@pytest.mark.parametrize(("own_key", "cost"), [(False, 0.25), (True, 1.25)])
def test_the_cost_that_a_provider_reports_is_the_cost(stet, model, prices, own_key, cost):
    usage = {"prompt_tokens": 1, "cost": 0.25, "is_byok": own_key, "cost_details": {"upstream_inference_cost": 1}}
    answer = {"choices": [{"message": {"content": "ok"}, "finish_reason": "stop"}], "usage": usage}
    model.reply(Fault(503, headers={"retry-after-ms": "1"}), Fault(200, body=answer))
    stet.configure(model.config(maxRetries=1) | prices)
    assert stet.run("doctor", "--json").json["usage"]["cost"] == cost == usage_records(stet)[0]["cost"]


def test_a_hosts_prices_are_its_own(stet, model):
    model.reply("ok")
    stet.configure({"providers": {name: model.provider(model="openai/gpt-oss-120b") for name in ("groq", "other")}})
    assert [each["reply"]["cost"] is None for each in stet.run("doctor", "--json").json["providers"]] == [False, True]


def test_the_default_models_are_priced_and_current():
    catalogue = json.loads((PROJECT / "data/models.json").read_text())
    for part, name in (pair for family in catalogue["defaults"].values() for pair in family.items()):
        entry = catalogue["models"][name]
        assert entry["input"] > 0 and "retires" not in entry, name
        assert part == "embedding" or entry["output"] > entry["input"] > entry["cacheRead"], name


def test_doctor_warns_of_a_model_that_is_retired(stet, model):
    model.reply("ok")
    stet.configure(model.config("gemini", model="gemini-4-argon"))
    assert "(2026-12-15). Use a newer model instead." in stet.run("doctor").out


def test_a_call_removes_the_usage_of_over_a_year_ago(stet, model):
    model.reply("ok")
    stet.configure(model.config())
    stet.run("doctor")
    with closing(sqlite3.connect(stet.state / "records.db")) as store, store:
        store.execute("UPDATE stet_records SET created_us = created_us - 366 * 86400 * 1000000")
    stet.run("doctor")
    stet.run("doctor")
    assert len(usage_records(stet)) == 2
