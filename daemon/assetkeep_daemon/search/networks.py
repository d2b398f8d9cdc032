"""Running ONNX models on the CPU."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assetkeep_daemon.search.postings import Array
from assetkeep_daemon.search.vectors import unit
from assetkeep_shared.errors import AssetkeepError

MOST_TOKENS = 64
_TEXTS_AT_ONCE = 32


def model_file(folder: Path, stem: str) -> Path:
    """Wherever the hub's layouts put it, the quantised one first."""
    places = [
        folder / within / f"{stem}{kind}.onnx" for kind in ("_quantized", "") for within in ("onnx", "")
    ]
    if found := next(filter(Path.is_file, places), None):
        return found
    raise AssetkeepError(f"it has neither {stem}_quantized.onnx nor {stem}.onnx")


class Network:
    def __init__(self, file: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A pool of threads spins after each run, and an arena keeps the memory of the largest.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        outputs = [one.name for one in self._session.get_outputs()]
        self._output = next((name for name in outputs if name.endswith("_embeds")), outputs[0])
        self.identity = f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}"

    def run(self, **inputs: Array) -> Array:
        (found,) = self._session.run([self._output], {name: inputs[name] for name in self._inputs})
        return unit(found.mean(axis=1) if found.ndim == 3 else found)


class TextNetwork(Network):
    def __init__(self, folder: Path, stem: str) -> None:
        from tokenizers import Tokenizer, Truncation

        super().__init__(model_file(folder, stem))
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._truncation = Truncation(MOST_TOKENS)

    def knows(self, word: str) -> bool:
        """Whether it is common enough in English to be one token."""
        return self._tokenizer.token_to_id(word) is not None

    def pieces(self, word: str) -> list[str]:
        return self._tokenizer.tokenize(word, add_special_tokens=False, padding=None)

    def embed(self, texts: Sequence[str]) -> Array:
        """Texts of one length run together, so that none is padded."""
        tokens = [
            self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids for text in texts
        ]
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors: dict[int, Array] = {}
        for rows in by_length.values():
            for start in range(0, len(rows), _TEXTS_AT_ONCE):
                some = rows[start : start + _TEXTS_AT_ONCE]
                batch = np.array([tokens[row] for row in some], np.int64)
                found = self.run(
                    input_ids=batch, attention_mask=np.ones_like(batch), token_type_ids=batch * 0
                )
                vectors.update(zip(some, found, strict=True))
        return np.array([vectors[row] for row in range(len(texts))])
