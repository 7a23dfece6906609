"""Find the worked examples nearest in meaning to a message, with Chroma and a local embedding model."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any
from uuid import uuid4

import numpy as np

from causal_advisor.reading.llm.examples import Example, library, usual_examples
from causal_advisor.reading.llm.topics import Topic

EMBEDDER = "Xenova/all-MiniLM-L6-v2"  # all-MiniLM-L6-v2, exported to ONNX.
NEAREST = 2
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "ANONYMIZED_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1"}

Embed = Callable[[Sequence[str]], Any]

_lock = Lock()


@dataclass(frozen=True)
class Retrieved:
    examples: tuple[Example, ...]
    is_off: bool = False


def examples_for(topic: Topic, message: str) -> Retrieved:
    """The standard examples come first and never change, so they stay within the prompt's cached part."""
    usual = usual_examples(topic)
    with _lock:
        if (embed := _embedder()) is None:
            return Retrieved(usual, is_off=True)
        names = _index(topic, embed).query(query_embeddings=embed([message]), n_results=NEAREST)["ids"][0]
    # In order of name, so that a near tie between the two makes the same request on every machine.
    return Retrieved((*usual, *(library(topic)[name] for name in sorted(names))))


@cache
def _index(topic: Topic, embed: Embed) -> Any:
    """Held in memory: the library is small, and Chroma's files are not safe to share between processes."""
    import chromadb
    from chromadb.config import Settings

    # Chroma would otherwise take settings, a remote server among them, from a .env file in the working folder.
    settings = Settings(_env_file=None, anonymized_telemetry=False)  # type: ignore[call-arg]
    client = chromadb.EphemeralClient(settings)
    collection = client.create_collection(
        f"examples-{uuid4().hex}", embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
    )
    others = [example for example in library(topic).values() if example.name not in topic.usual_examples]
    # The outline names the problem's shape, which matters more than its story.
    texts = [f"{example.turn.outline} {example.text}" for example in others]
    collection.add(ids=[example.name for example in others], embeddings=embed(texts))
    return collection


@cache
def _embedder() -> Embed | None:
    for name, value in _NO_TELEMETRY.items():
        os.environ.setdefault(name, value)
    try:
        model_file, tokenizer_file = _fetched("onnx/model.onnx"), _fetched("tokenizer.json")
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        session = onnxruntime.InferenceSession(model_file, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(tokenizer_file)
    except Exception:  # The hub, its HTTP client and both native libraries each raise their own. Advice goes on.
        return None
    tokenizer.truncation, tokenizer.padding = Truncation(max_length=256), Padding()
    encoder = tokenizer.compile()

    def embed(texts: Sequence[str]) -> Any:
        encoded = encoder.encode_batch(list(texts))
        ids = np.array([text.ids for text in encoded], dtype=np.int64)
        mask = np.array([text.attention_mask for text in encoded], dtype=np.int64)
        tokens = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})[0]
        return (tokens * mask[..., np.newaxis]).sum(axis=1) / mask.sum(axis=1, keepdims=True)

    return embed


def _fetched(name: str) -> str:
    """The hub is asked only if the file is not on disk already."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(EMBEDDER, name)
    return cached if isinstance(cached, str) else hf_hub_download(EMBEDDER, name)
