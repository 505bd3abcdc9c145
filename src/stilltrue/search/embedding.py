"""Texts as vectors of length one, from an ONNX model or from a function."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import shake_128
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from stilltrue.errors import ModelError
from stilltrue.search import model_files, runtime
from stilltrue.search.ranking import Floats
from stilltrue.search.vocabulary import UnknownWords, Vocabulary

if TYPE_CHECKING:
    from os import PathLike

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

EmbedFunction = Callable[[list[str]], Any]

_WINDOW_TOKENS = 254
_SECONDS_BETWEEN_TRIES = 60
_PROBE = "The session cache retries 3 times, then raises an error when a user's token expires."


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Stored with each vector. Vectors are only ever compared with those of the same name."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row for each text, or a ModelError."""

    def embed_query(self, text: str) -> tuple[Floats, UnknownWords]:
        """Embed what the model can read of a query, and say which words it does not know."""


def make_embedder(given: "str | PathLike[str] | EmbedFunction | None", download: bool) -> Embedder:
    return FunctionEmbedder(given) if callable(given) else OnnxEmbedder(given, download=download)


class OnnxEmbedder:
    """A sentence-transformers model in ONNX form, by Hugging Face name or from a folder."""

    def __init__(
        self,
        name: "str | PathLike[str] | None" = None,
        download: bool = True,
        files: model_files.ModelFiles | None = None,
    ) -> None:
        self.source = os.fspath(name or os.environ.get("STILLTRUE_EMBEDDER") or DEFAULT_MODEL)
        self._download = download
        self._files = files
        self._lock = threading.Lock()
        self._model: _Model | None = None
        self._failure: tuple[float, str] | None = None

    @cached_property
    def name(self) -> str:
        """The model and a digest of its weights, since both folders and revisions change."""
        if not self._files:
            self.load()
        assert self._files
        label = model_files.as_folder(self.source).name if self._is_folder() else self.source
        return f"{label}@{self._files.digest()}"

    def revisions(self) -> "list[OnnxEmbedder]":
        """Give an embedder for each revision in the Hugging Face cache, the current one first."""
        cached = [] if self._is_folder() else model_files.cached_revisions(self.source)
        return [OnnxEmbedder(self.source, self._download, files) for files in cached]

    def _is_folder(self) -> bool:
        return model_files.in_folder(model_files.as_folder(self.source)) is not None

    def is_downloaded(self) -> bool:
        return model_files.on_disk(self.source) is not None

    def load(self) -> None:
        """Make the model ready, downloading it if this is the first use."""
        with self._lock:
            if self._model:
                return
            if self._failure and time.monotonic() < self._failure[0]:
                raise ModelError(self._failure[1])  # or every call would wait for the network
            try:
                runtime.require()  # before a download that would be of no use
                files = self._files or model_files.on_disk(self.source) or self._fetch()
                self._model, self._files = _Model(files), files
            except Exception as error:  # the hub's client and the runtime share no base class
                message = f"The embedding model {self.source} is not available: {_brief(error)}"
                if self._download:
                    self._failure = (time.monotonic() + _SECONDS_BETWEEN_TRIES, message)
                raise ModelError(message) from error

    def _fetch(self) -> model_files.ModelFiles:
        if not self._download:
            raise FileNotFoundError("it has not been downloaded. Run `stilltrue reindex`.")
        return model_files.download(self.source)

    def embed(self, texts: Sequence[str]) -> Floats:
        self.load()
        assert self._model
        try:
            # One at a time: in an int8 model, a text's vector depends on the rest of its batch.
            return _unit([self._model.embed(text) for text in texts])
        except Exception as error:
            raise ModelError(f"The model {self.source} failed: {_brief(error)}") from error

    def embed_query(self, text: str) -> tuple[Floats, UnknownWords]:
        self.load()
        assert self._model
        readable, unknown = self._model.vocabulary.split(_without_surrogates(text))
        return self.embed([readable])[0], unknown


class _Model:
    def __init__(self, files: model_files.ModelFiles) -> None:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self.vocabulary = Vocabulary(self._tokenizer)
        self._session = runtime.open_session(files.weights)

    def embed(self, text: str) -> Floats:
        """The mean over all its tokens. A long text is read in windows, so none of it is lost."""
        start, *ids, end = self._tokenizer.encode(_without_surrogates(text)).ids
        states = [
            self._states([start, *ids[at : at + _WINDOW_TOKENS], end])
            for at in range(0, len(ids) or 1, _WINDOW_TOKENS)
        ]
        mean: Floats = np.concatenate(states).mean(axis=0)
        return mean

    def _states(self, ids: list[int]) -> Any:
        row = np.array([ids], np.int64)
        given = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        states = self._session.first_output(given)
        return states.reshape(-1, states.shape[-1])


class FunctionEmbedder:
    """A caller's own function from a list of texts to their vectors."""

    def __init__(self, function: EmbedFunction) -> None:
        self._function = function
        self._dimensions: int | None = None

    @cached_property
    def name(self) -> str:
        """Functions are told apart by what they answer, unless they have a `name` attribute."""
        (probe,) = self.embed([_PROBE])
        if isinstance(label := getattr(self._function, "name", None), str):
            return f"{label}/{len(probe)}"
        label = getattr(self._function, "__qualname__", type(self._function).__qualname__)
        # The signs of fixed projections survive the jitter in a hosted model's answers.
        planes = np.frombuffer(shake_128().digest(24 * len(probe)), np.int8).reshape(24, -1)
        return f"{label}/{len(probe)}/{np.packbits(planes @ probe > 0).tobytes().hex()}"

    def embed(self, texts: Sequence[str]) -> Floats:
        try:
            vectors = _unit(list(self._function(list(texts))))
        except Exception as error:
            raise ModelError(f"The embedding function failed: {_brief(error)}") from error
        self._dimensions = self._dimensions or vectors.shape[1]
        if vectors.shape != (len(texts), self._dimensions):
            raise ModelError("The embedding function must give each text a vector of one length.")
        return vectors

    def embed_query(self, text: str) -> tuple[Floats, UnknownWords]:
        """A function does not show its vocabulary, so it is taken to know every word."""
        return self.embed([text])[0], UnknownWords()


def _without_surrogates(text: str) -> str:
    return text.encode(errors="replace").decode()


def _unit(rows: Any) -> Floats:
    vectors = np.asarray(rows, np.float32)
    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise ValueError("it did not return a list of vectors of finite numbers")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit: Floats = (vectors / np.where(lengths, lengths, 1)).astype(np.float32)
    return unit


def _brief(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".") + "."
