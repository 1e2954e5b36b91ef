"""Fetches a Llama, SmolLM3 or BERT model from Hugging Face and writes it as GGUF: to_gguf.py REPOSITORY FILE.

llama.cpp's own converter is not in its conda package, and needs PyTorch.
"""

import json
import sys
from itertools import chain
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download


def read_tensors(path):
    data = np.memmap(path, mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    for name, entry in json.loads(bytes(data[8:start])).items():
        if entry.get("dtype") in ("BF16", "F32"):
            raw = data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]]
            wide = raw.view("<u2").astype("<u4") << 16 if entry["dtype"] == "BF16" else np.array(raw)
            yield name, wide.view("<f4").reshape(entry["shape"])


def describe_llama(writer, config, tokenizer, settings, tokens):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("llama-bpe" if config["model_type"] == "smollm3" else "smollm")
    writer.add_token_list(tokens)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["merges"]])
    if config["bos_token_id"] is not None:
        writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def describe_bert(writer, config, tokenizer, settings, tokens):
    def spelt(token):
        if token.startswith("[") and token.endswith("]"):
            return token
        return token[2:] if token.startswith("##") else "▁" + token

    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_token_list([spelt(token) for token in tokens])
    writer.add_bos_token_id(tokenizer["vocab"][settings["cls_token"]])
    writer.add_sep_token_id(tokenizer["vocab"][settings["sep_token"]])
    writer.add_unk_token_id(tokenizer["vocab"][settings["unk_token"]])


def with_rotary_pairs_adjacent(weights, heads):
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tensors(writer, config, folder):
    llama = config["model_type"] != "bert"
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.LLAMA if llama else gguf.MODEL_ARCH.BERT, config["num_hidden_layers"]
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config.get("num_key_value_heads")}
    for name, weights in chain.from_iterable(map(read_tensors, sorted(folder.glob("model*.safetensors")))):
        if name.startswith("pooler"):
            continue
        if count := heads.get(name.split(".")[-2]):
            weights = with_rotary_pairs_adjacent(weights, count)
        quantised = weights.ndim == 2 and (llama or "embeddings" not in name)
        kind = gguf.GGMLQuantizationType.Q8_0 if quantised else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), gguf.quantize(weights, kind), raw_dtype=kind)


def convert(repository, target):
    wanted = ["config.json", "tokenizer*.json", "model*.safetensors", "chat_template.jinja"]
    folder = Path(snapshot_download(repository, allow_patterns=wanted))
    config, tokenizer, settings = (
        json.loads((folder / f"{name}.json").read_text()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    if (template := folder / "chat_template.jinja").exists():
        settings["chat_template"] = template.read_text()
    numbers = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(numbers, key=numbers.get)
    # A server hides control tokens, so <tool_call> and <think> must not be among them.
    kinds = {
        token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    partial = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, config["model_type"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    describe = {"llama": describe_llama, "smollm3": describe_llama, "bert": describe_bert}[config["model_type"]]
    describe(writer, config, tokenizer["model"], settings, tokens)
    add_tensors(writer, config, folder)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.rename(target)


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
