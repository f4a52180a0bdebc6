"""Copy a model's tokenizer and chat template into its GGUF file."""

import json
import re
from pathlib import Path
from typing import Any

import gguf
from gguf import TokenType

from sayso.core.errors import SetupError
from sayso.local.embedded.llama import INSTEAD

BYTE = re.compile(r"<0x[0-9A-F]{2}>")


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    if (kind := tokenizer["model"]["type"]) != "BPE":
        raise SetupError(f"A {kind} tokenizer is not converted; {INSTEAD}")
    sentencepiece = bool(tokenizer["model"].get("byte_fallback"))

    # The embedding may have more rows than there are tokens.
    tokens = {index: (f"[PAD{index}]", TokenType.UNUSED) for index in range(size)}
    for text, index in tokenizer["model"]["vocab"].items():
        is_byte = sentencepiece and BYTE.fullmatch(text)
        tokens[index] = text, TokenType.BYTE if is_byte else TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        role = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        tokens[added["id"]] = added["content"], role
    writer.add_token_list([text for text, _ in tokens.values()])
    writer.add_token_types([role for _, role in tokens.values()])

    if sentencepiece:
        writer.add_tokenizer_model("llama")
        writer.add_token_scores([-float(index) for index in tokens])  # Ids are in merge order.
    else:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(_splitting_rule(tokenizer["pre_tokenizer"]))
    gguf.SpecialVocab(folder, load_merges=not sentencepiece).add_to_gguf(writer, quiet=True)


def _splitting_rule(pre_tokenizer: dict[str, Any]) -> str:
    """llama.cpp's name for the way this tokenizer splits text before merging it."""
    steps = pre_tokenizer.get("pretokenizers", [pre_tokenizer])
    match [step["type"] for step in steps]:
        case ["ByteLevel"]:
            return "gpt-2"
        case ["Digits", "ByteLevel"]:
            return "smollm"
        case ["Split", "ByteLevel"] if r"\p{N}{1,3}" in steps[0]["pattern"].get("Regex", ""):
            return "llama-bpe"
    raise SetupError(f"This model's way of splitting text is not converted; {INSTEAD}")
