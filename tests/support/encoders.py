"""Sentence encoders for `embed`."""

import json

import numpy as np


def write_tiny_encoder(folder, words):
    """It gives each of the words a fixed vector. It needs the onnx module."""
    from onnx import TensorProto, helper, numpy_helper

    tokens = ["[UNK]", "[CLS]", "[SEP]", *words]
    vectors = np.random.default_rng(0).normal(size=(len(tokens), 4)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["vectors", "input_ids"], ["states"])],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [None, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [None, None, 4])],
        [numpy_helper.from_array(vectors, "vectors")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    (folder / "onnx").mkdir(parents=True)
    (folder / "onnx/model.onnx").write_bytes(model.SerializeToString())
    flags = {"lowercase": True, "handle_chinese_chars": True, "strip_accents": None}
    tokenizer = {
        "added_tokens": [],
        "normalizer": {"type": "BertNormalizer", **flags},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: number for number, token in enumerate(tokens)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
