"""Convert Llama-architecture safetensors to an 8-bit GGUF file, without needing torch."""

from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray
from tqdm import tqdm

from sayso.core.errors import SetupError
from sayso.local.embedded.llama import INSTEAD, LlamaConfig, read_config
from sayso.local.embedded.vocabulary import add_vocabulary

BLOCK = 32  # Q8_0 quantises each row in blocks of this many weights.


def convert(folder: Path, target: Path) -> None:
    config = read_config(folder)
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _add_shape(writer, config)
        add_vocabulary(writer, folder, config.vocab_size)
        _add_weights(writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    except (KeyError, ValueError) as error:
        raise SetupError(f"The model in {folder} is damaged: {error!r}") from error
    finally:
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: LlamaConfig) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads or config.num_attention_heads)
    writer.add_key_length(config.head_size)
    writer.add_value_length(config.head_size)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_size)
    writer.add_rope_freq_base(config.rope_theta)
    if config.rope_type == "llama3":
        writer.add_tensor("rope_freqs.weight", np.array(config.rope_factors(), np.float32))


def _add_weights(writer: gguf.GGUFWriter, folder: Path, config: LlamaConfig) -> None:
    tensors = {
        name: tensor
        for file in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
        if not name.endswith("inv_freq")  # llama.cpp computes these itself.
    }
    if not tensors:
        raise SetupError(f"{folder} has no safetensors weights")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, tensor in tqdm(tensors.items(), unit=" tensors", leave=False, disable=None):
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if renamed is None:
            raise SetupError(f"{name} is no part of a plain Llama model; {INSTEAD}")
        values = _floats(tensor)
        if ".q_proj." in name or ".k_proj." in name:
            values = _interleave(values, config.head_size)
        kind = Kind.Q8_0 if values.ndim == 2 and values.shape[1] % BLOCK == 0 else Kind.F32
        writer.add_tensor(renamed, gguf.quantize(values, kind), raw_dtype=kind)


def _floats(tensor: LocalTensor) -> NDArray[Any]:
    if tensor.dtype not in ("F32", "F16", "BF16"):
        raise SetupError(f"{tensor.dtype} weights are not converted; {INSTEAD}")
    return gguf.dequantize(np.asarray(tensor.mmap_bytes()), Kind[tensor.dtype]).reshape(tensor.shape)


def _interleave(values: NDArray[Any], head_size: int) -> NDArray[Any]:
    """transformers rotates the two halves of a head together; llama.cpp, neighbouring rows."""
    halves = values.reshape(-1, 2, head_size // 2, *values.shape[1:])
    return halves.swapaxes(1, 2).reshape(values.shape)
