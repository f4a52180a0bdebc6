"""The shape of a Llama-architecture model, as its `config.json` gives it."""

import json
import math
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from sayso.core.errors import SetupError

INSTEAD = "use a GGUF build of it instead"


class LlamaConfig(BaseModel):
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int | None = None
    head_dim: int | None = None
    max_position_embeddings: int
    rms_norm_eps: float
    # Version 5 of transformers moved both of these into `rope_parameters`.
    rope_theta: float = Field(
        10_000,
        validation_alias=AliasChoices("rope_theta", AliasPath("rope_parameters", "rope_theta")),
    )
    rope_scaling: dict[str, Any] | None = Field(
        None, validation_alias=AliasChoices("rope_scaling", "rope_parameters")
    )

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def rope_type(self) -> str:
        scaling = self.rope_scaling or {}
        return str(scaling.get("rope_type") or scaling.get("type") or "default")

    def rope_factors(self) -> list[float]:
        """How much Llama 3 slows each rotation: short waves not at all, long ones by `factor`."""
        scaling = self.rope_scaling or {}
        low, high = scaling["low_freq_factor"], scaling["high_freq_factor"]
        factors = []
        for index in range(0, self.head_size, 2):
            wavelength = 2 * math.pi * self.rope_theta ** (index / self.head_size)
            turns = scaling["original_max_position_embeddings"] / wavelength
            kept = min(max((turns - low) / (high - low), 0), 1)
            factors.append(1 / (kept + (1 - kept) / scaling["factor"]))
        return factors


def read_config(folder: Path) -> LlamaConfig:
    try:
        raw = json.loads((folder / "config.json").read_bytes())
        if (kind := raw.get("model_type")) != "llama":
            raise SetupError(f"Only Llama-architecture weights are converted, not {kind}; {INSTEAD}")
        config = LlamaConfig.model_validate(raw)
    except (FileNotFoundError, ValueError) as error:
        raise SetupError(f"{folder} has no config.json that describes a model") from error
    if config.rope_type not in ("default", "llama3"):
        raise SetupError(f"Weights with {config.rope_type} rope scaling are not converted; {INSTEAD}")
    return config
