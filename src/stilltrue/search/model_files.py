"""Where an embedding model's files are. The network is asked only if they are not on disk."""

import os
import re
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path

    def digest(self) -> str:
        """Give the start of the weights' SHA-256, which is the same on every machine."""
        digest = self.weights.resolve().name  # the cache links to a file that is named by it
        if not re.fullmatch("[0-9a-f]{64}", digest):
            with self.weights.open("rb") as weights:
                digest = file_digest(weights, "sha256").hexdigest()
        return digest[:12]


def as_folder(name: str) -> Path:
    """Read a model's name as a path. `Path.expanduser` would raise for an unknown `~user`."""
    return Path(os.path.expanduser(name))


def in_folder(folder: Path) -> ModelFiles | None:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    tokenizer = folder / _TOKENIZER
    return ModelFiles(tokenizer, weights) if weights and tokenizer.is_file() else None


def on_disk(name: str) -> ModelFiles | None:
    """Find the model in the folder `name`, or its current revision in the Hugging Face cache."""
    return in_folder(as_folder(name)) or next(iter(cached_revisions(name)), None)


def cached_revisions(name: str) -> list[ModelFiles]:
    """List the complete revisions in the Hugging Face cache: `main`, then the latest fetched."""
    # The hub's own lookup takes longer to import than the model takes to load.
    from huggingface_hub.constants import HF_HUB_CACHE

    cache = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    reference = cache / "refs" / "main"
    main = reference.read_text("utf-8", "replace").strip() if reference.is_file() else None
    snapshots = list(cache.glob("snapshots/*/"))
    snapshots.sort(key=lambda folder: (folder.name == main, folder.stat().st_mtime), reverse=True)
    return [files for files in map(in_folder, snapshots) if files]


def download(name: str) -> ModelFiles:
    """Fetch from Hugging Face, with a progress bar on stderr."""
    missing = FileNotFoundError(f"it must hold {_TOKENIZER} and one of {', '.join(_WEIGHTS)}.")
    if os.path.isabs(name) or name.startswith((".", "~")) or os.path.isdir(name):
        raise missing
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    constants.HF_HUB_DISABLE_TELEMETRY = True
    tokenizer = Path(hf_hub_download(name, _TOKENIZER))
    for weights in _WEIGHTS:
        try:
            return ModelFiles(tokenizer, Path(hf_hub_download(name, weights)))
        except RemoteEntryNotFoundError:
            continue
    raise missing
