"""The real model of meaning, and tiny ones that have the real ones' inputs and outputs."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from assetkeep_daemon.search.lexicon import MODEL


def real_model(scratch):
    """The folder that ASSETKEEP_TEST_MODEL names, or one under `scratch`. It is filled if it is empty."""
    folder = Path(os.environ.get("ASSETKEEP_TEST_MODEL") or scratch / "model")
    if not all((folder / name).exists() for name in MODEL.files):
        command = [sys.executable, "-m", "assetkeep_daemon.search.download", MODEL.repository, folder]
        subprocess.run([*command, *MODEL.files], check=True, capture_output=True)
    return folder


def tiny_meaning(folder, *topics):
    """Words of one topic mean the same, and every other word means nothing."""
    words = [word for topic in topics for word in topic.split()]
    axes = [number for number, topic in enumerate(topics) for _ in topic.split()]
    _text_model(folder, "model", words, np.eye(64)[axes], "last_hidden_state")
    return folder


def tiny_clip(folder, colours=("red", "green", "blue")):
    """It sees a picture's mean colour, and takes these words for the three channels."""
    from onnx import helper

    _text_model(folder, "text_model", colours, np.eye(3) - 1 / 3, "text_embeds")
    nodes = [
        helper.make_node("ReduceMean", ["pixel_values"], ["colour"], axes=[2, 3], keepdims=0),
        helper.make_node("MatMul", ["colour", "weights"], ["image_embeds"]),
    ]
    inputs = [helper.make_tensor_value_info("pixel_values", 1, ["batch", 3, 224, 224])]
    _save(folder, "vision_model", nodes, inputs, "image_embeds", np.eye(3) - 1 / 3)
    return folder


def _text_model(folder, stem, words, vectors, output):
    from onnx import TensorProto, helper
    from tokenizers import Tokenizer, models, pre_tokenizers

    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(["?", *words])}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    pooled = output.endswith("_embeds")
    nodes = [helper.make_node("Gather", ["weights", "input_ids"], ["tokens" if pooled else output])]
    if pooled:
        nodes.append(helper.make_node("ReduceMean", ["tokens"], [output], axes=[1], keepdims=0))
    names = ["input_ids"] if pooled else ["input_ids", "attention_mask", "token_type_ids"]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"]) for name in names]
    _save(folder, stem, nodes, inputs, output, np.vstack([vectors[0] * 0, vectors]))


def _save(folder, stem, nodes, inputs, output, weights):
    from onnx import TensorProto, helper, numpy_helper

    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
    table = numpy_helper.from_array(weights.astype(np.float32), "weights")
    graph = helper.make_graph(nodes, stem, inputs, outputs, [table])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    (folder / "onnx" / f"{stem}_quantized.onnx").write_bytes(model.SerializeToString())
