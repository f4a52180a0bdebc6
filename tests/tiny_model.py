"""A Llama model with one layer of random weights, laid out as the hub would have it."""

import json

import pytest

np = pytest.importorskip("numpy")
safetensors = pytest.importorskip("safetensors.numpy")
gguf = pytest.importorskip("gguf")

WIDTH, HEAD = 64, 32
SPECIAL = ["<unk>", "<s>", "</s>"]
TEMPLATE = "{% for m in messages %}{{ m['role'] }}: {{ m['content'] }}\n{% endfor %}assistant: "


def write_model(folder, *, sentencepiece=False, **config):
    """Returns the weights that it wrote."""
    if sentencepiece:
        pieces = [f"<0x{byte:02X}>" for byte in range(256)] + ["▁"]
    else:
        pieces = [*gguf.vocab.bytes_to_unicode().values(), "ab"]
    vocabulary = {text: index for index, text in enumerate(SPECIAL + pieces)}
    files = {
        "config.json": {
            "model_type": "llama",
            "vocab_size": len(vocabulary),
            "hidden_size": WIDTH,
            "intermediate_size": WIDTH,
            "num_hidden_layers": 1,
            "num_attention_heads": WIDTH // HEAD,
            "max_position_embeddings": 4096,
            "rms_norm_eps": 1e-5,
            "bos_token_id": 1,
            "eos_token_id": 2,
            **config,
        },
        "tokenizer.json": {
            "model": {"type": "BPE", "vocab": vocabulary, "merges": ["a b"], "byte_fallback": sentencepiece},
            "added_tokens": [{"id": vocabulary[text], "content": text, "special": True} for text in SPECIAL],
            "pre_tokenizer": {"type": "ByteLevel"},
        },
        "tokenizer_config.json": {"chat_template": TEMPLATE},
    }
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))

    layer = "model.layers.0"
    shapes = {
        "model.embed_tokens": (len(vocabulary), WIDTH),
        "model.norm": (WIDTH,),
        **{f"{layer}.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")},
        **{f"{layer}.self_attn.{name}_proj": (WIDTH, WIDTH) for name in "qkvo"},
        **{f"{layer}.mlp.{name}_proj": (WIDTH, WIDTH) for name in ("gate", "up", "down")},
    }
    random = np.random.default_rng(0)
    weights = {
        f"{name}.weight": random.normal(0, 0.1, size).astype("float32") for name, size in shapes.items()
    }
    safetensors.save_file(weights, folder / "model.safetensors")
    return weights
