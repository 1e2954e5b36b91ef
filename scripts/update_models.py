"""Rewrites the prices, windows and retirement dates of data/models.json from two published tables.

    python3 -m venv build/prices
    build/prices/bin/pip install --upgrade genai-prices
    build/prices/bin/pip install --upgrade --no-deps litellm
    build/prices/bin/python scripts/update_models.py

litellm's table is the source. genai-prices adds the models that it lacks, and rises in price that are announced. Of
the old file, only the defaults and what is known of retirement and output limits are kept, and never a price.
"""

import datetime
import importlib
import importlib.metadata
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Entry = dict[str, Any]

CATALOGUE = Path(__file__).resolve().parents[1] / "data" / "models.json"
MAKERS = ("anthropic", "openai", "gemini")
OWN_MODELS = {"anthropic": "claude-", "openai": "gpt-", "google": "gemini-"}  # By provider, in genai-prices.
HOSTS = ("groq", "deepseek", "mistral")  # Each has its own price for a model that others sell too.
PRICES = {
    "input": ("input_cost_per_token", "input_mtok"),
    "output": ("output_cost_per_token", "output_mtok"),
    "cacheRead": ("cache_read_input_token_cost", "cache_read_mtok"),
    "cacheWrite": ("cache_creation_input_token_cost", "cache_write_mtok"),
}
KEPT = ("maxOutput", "retires", "successor")
ORDER = ("contextWindow", "maxOutput", *PRICES, "surcharge", "retires", "successor")
LARGE = 1_000_000  # genai-prices also lists models that are long gone. None of those has such a window.
NOT_FOR_TEXT = re.compile(r"^ft:|audio|realtime|tts|search|image|lyria|genie|voxtral|robotics|omni|computer-use|guard")


def tidy(number: float) -> float:
    rounded = round(float(number), 6)
    return int(rounded) if rounded.is_integer() else rounded


def entry_from_litellm(row: Entry) -> Entry:
    entry = {"contextWindow": row.get("max_input_tokens"), "retires": row.get("deprecation_date")}
    if row["mode"] != "embedding":
        entry["maxOutput"] = row.get("max_output_tokens")
    entry |= {ours: tidy(row[theirs] * 1e6) for ours, (theirs, _) in PRICES.items() if theirs in row}
    if entry.get("cacheWrite") == 0:  # No surcharge for writing, which is not to say that those tokens are free.
        del entry["cacheWrite"]
    for key in row:
        if tier := re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", key):
            dearer = {side: row.get(PRICES[side][0] + tier[1], row[PRICES[side][0]]) for side in ("input", "output")}
            factors = {side: tidy(price / row[PRICES[side][0]]) for side, price in dearer.items()}
            entry["surcharge"] = {"above": int(tier[2]) * 1000, **factors}
    return {key: value for key, value in entry.items() if value is not None}


def litellm_entries(table: dict[str, Entry]) -> Iterator[tuple[str, Entry]]:
    for name, row in table.items():
        provider = row.get("litellm_provider")
        is_wanted = provider in (*MAKERS, *HOSTS) and row.get("mode") in ("chat", "responses", "embedding")
        # A price of 0 there means that none is known.
        if is_wanted and row.get("input_cost_per_token") and not NOT_FOR_TEXT.search(name):
            bare = name.removeprefix(f"{provider}/")
            yield (f"{provider}/{bare}" if provider in HOSTS else bare), entry_from_litellm(row)


def flat_prices(prices: Any) -> Entry:
    """Nothing if they come in tiers."""
    found = {ours: getattr(prices, theirs, None) for ours, (_, theirs) in PRICES.items()}
    if any(hasattr(price, "tiers") for price in found.values()):
        return {}
    return {key: tidy(price) for key, price in found.items() if price is not None}


def add_from_genai_prices(models: dict[str, Entry], retired: set[str]) -> None:
    now = datetime.datetime.now(datetime.UTC)
    providers = importlib.import_module("genai_prices.data").providers
    makers = [provider for provider in providers if provider.id in OWN_MODELS]
    for model in (model for maker in makers for model in maker.models if model.id.startswith(OWN_MODELS[maker.id])):
        prices = flat_prices(model.get_prices(now))
        is_new = model.id not in retired and not NOT_FOR_TEXT.search(model.id) and (model.context_window or 0) >= LARGE
        if model.id not in models and is_new and prices:
            models[model.id] = {"contextWindow": model.context_window} | prices
        for step in model.prices if isinstance(model.prices, list) and model.id in models else []:
            start, later = getattr(step.constraint, "start_date", None), flat_prices(step.prices)
            if start and start > now.date() and later:
                factors = {side: tidy(later[side] / models[model.id][side]) for side in ("input", "output")}
                models[model.id].setdefault("surcharge", {"from": start.isoformat(), **factors})


def main() -> None:
    old = json.loads(CATALOGUE.read_text())
    table = importlib.metadata.distribution("litellm").locate_file(
        "litellm/model_prices_and_context_window_backup.json"
    )
    models = dict(litellm_entries(json.loads(table.read_text())))
    defaults = {name for family in old["defaults"].values() for name in family.values()}
    add_from_genai_prices(models, {name for name, entry in old["models"].items() if "retires" in entry})
    if unpriced := defaults - models.keys():
        sys.exit(f"Neither table has {', '.join(sorted(unpriced))}. Upgrade them, or choose another default.")
    for name, entry in old["models"].items():
        if name in models or "retires" in entry:
            models[name] = {key: entry[key] for key in KEPT if key in entry} | models.get(name, {})

    def rows(entries: dict[str, Entry]) -> str:
        return ",\n".join(f"    {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())

    ordered = {name: {key: models[name][key] for key in ORDER if key in models[name]} for name in sorted(models)}
    sources = [f"{name} {importlib.metadata.version(name)}" for name in ("litellm", "genai-prices")]
    CATALOGUE.write_text(
        f'{{\n  "asOf": "{datetime.date.today()}",\n  "sources": {json.dumps(sources)},\n'
        f'  "defaults": {{\n{rows(old["defaults"])}\n  }},\n  "models": {{\n{rows(ordered)}\n  }}\n}}\n'
    )
    print(f"{len(models)} models, from {' and '.join(sources)}")


if __name__ == "__main__":
    main()
