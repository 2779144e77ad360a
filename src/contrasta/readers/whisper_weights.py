"""Whisper's weights, from the layout of Transformers to that of CTranslate2, in int8.

CTranslate2's own converter does the same, but through torch.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(source: Path, target: Path) -> None:
    config, generation = (
        json.loads((source / name).read_bytes())
        for name in ("config.json", "generation_config.json")
    )
    sizes = (
        f"{side}_{size}"
        for side in ("encoder", "decoder")
        for size in ("layers", "attention_heads")
    )
    spec = WhisperSpec(*(config[size] for size in sizes))
    try:
        _fill(spec, load_file(source / "model.safetensors"))
    except (SafetensorError, TypeError) as error:
        raise ValueError(error) from error
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    times = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(ids))]
    spec.register_vocabulary([*sorted(ids, key=ids.__getitem__), *times])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / name, target / name)


def _fill(spec: Any, weights: dict[str, Any]) -> None:
    def take(name: str) -> Any:
        return weights.pop(f"model.{name}").astype(np.float32, copy=False)

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = take(f"{name}.weight"), take(f"{name}.bias")

    def linear(layer: Any, *names: str) -> None:
        matrices = [take(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(matrix), np.float32) if name.endswith("k_proj") else take(f"{name}.bias")
            for name, matrix in zip(names, matrices, strict=True)
        ]
        layer.weight, layer.bias = np.concatenate(matrices), np.concatenate(biases)

    def attention(layer: Any, name: str, *fused: str) -> None:
        norm(layer.layer_norm, f"{name}_layer_norm")
        for inner, parts in zip(layer.linear, (*fused, "out"), strict=True):
            linear(inner, *(f"{name}.{part}_proj" for part in parts.split()))

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = take(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = take("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
