"""A Whisper model, from a folder or the Hugging Face hub, ready for faster-whisper.

One that is in CTranslate2's format is used as it is. One in that of Transformers, as OpenAI
publishes them, is converted once and kept in the user's cache.
"""

import hashlib
import logging
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from loky import cpu_count
from platformdirs import user_cache_path
from tqdm import tqdm

from contrasta.errors import ModelError
from contrasta.messages import Words
from contrasta.readers.limits import megabytes

_WEIGHTS = ("model.bin", "model.safetensors")
_FILES = (*_WEIGHTS, "*config.json", "tokenizer.json", "vocabulary.*")


_log = logging.getLogger(__name__)


@cache
def load_whisper(model: str, threads: int | None) -> Any:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    # Its progress bars would make a semaphore, which a worker that is stopped leaves behind.
    tqdm.set_lock(threading.RLock())
    try:
        (home := user_cache_path("contrasta", appauthor=False) / "speech").mkdir(
            parents=True, exist_ok=True
        )
        with FileLock(home / "lock"):  # Of several workers, one downloads and the rest wait.
            folder = Path(model) if Path(model).is_dir() else _from_hub(model)
            if not _is_whole(folder):
                raise ModelError(Words("speech_not_whisper", model=model))
            if not (folder / "model.bin").exists():
                folder = _converted(folder, home)
        cores = threads or cpu_count()
        model_on_cpu = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=cores)
        return BatchedInferencePipeline(model_on_cpu)
    except (OSError, RuntimeError, ValueError, KeyError) as error:
        raise ModelError(Words("speech_unloaded", model=model, cause=error)) from error


def _is_whole(folder: Path) -> bool:
    """Without a tokenizer, faster-whisper would fetch one unasked."""
    has_weights = any((folder / name).exists() for name in _WEIGHTS)
    return has_weights and all(
        (folder / name).exists() for name in ("config.json", "tokenizer.json")
    )


def _from_hub(name: str) -> Path:
    """The hub is not called for a model that is already here."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
        if isinstance(config, str) and _is_whole(Path(config).parent):
            return Path(config).parent
        files = snapshot_download(name, allow_patterns=list(_FILES), dry_run=True)
        size = megabytes(sum(file.file_size or 0 for file in files))
        _log.warning(Words("log_speech_download", model=name, size=size))
        return Path(snapshot_download(name, allow_patterns=list(_FILES)))
    except Exception as error:  # The hub's errors and its HTTP client's share no base.
        raise ModelError(
            Words("speech_no_download", model=name, cause=type(error).__name__)
        ) from error


def _converted(folder: Path, home: Path) -> Path:
    weights = (folder / "model.safetensors").resolve()
    origin = repr((weights, weights.stat().st_size, weights.stat().st_mtime_ns))
    target = home / hashlib.sha256(origin.encode()).hexdigest()[:16]
    if not target.exists():
        from contrasta.readers.whisper_weights import convert

        with tempfile.TemporaryDirectory(dir=home) as scratch:
            (draft := Path(scratch, "model")).mkdir()
            convert(folder, draft)
            draft.rename(target)
    return target
