"""A model is a folder: data files, and a manifest that describes them and holds their checksums."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from contrasta.errors import ModelError
from contrasta.messages import Words

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).with_name("shipped")
MATCHER = Path(__file__).with_name("matcher")
"""The models that match fact-checks, which serve beside any model of style."""
NARRATIVES = Path(__file__).with_name("narratives")
"""The models that group messages. They are fitted over the matcher's vectors."""


@dataclass(frozen=True, slots=True)
class Manifest:
    system: str
    language: str
    training_data: list[str]
    settings: dict[str, Any] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_manifest(folder: Path) -> Manifest:
    """The manifest of a folder whose files are all present and unchanged."""
    if not (folder / MANIFEST).is_file():
        code = "error_model_no_manifest" if folder.is_dir() else "error_model_nowhere"
        raise ModelError(Words(code, folder=folder, name=MANIFEST))
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if (found := fields["format_version"]) > FORMAT_VERSION:
            raise ModelError(
                Words("error_model_newer", folder=folder, found=found, known=FORMAT_VERSION)
            )
        manifest = Manifest(**fields)
        checksums = manifest.checksums.items()
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(folder, "error_model_unreadable", MANIFEST) from error
    for name, checksum in checksums:
        if not (folder / name).is_file():
            raise _damaged(folder, "error_model_lacks", name)
        if sha256(folder / name) != checksum:
            raise _damaged(folder, "error_model_checksum", name)
    return manifest


def _damaged(folder: Path, code: str, name: str) -> ModelError:
    return ModelError(Words("error_model_damaged", folder=folder, cause=Words(code, name=name)))


@contextmanager
def new_model(folder: Path, manifest: Manifest, libraries: Sequence[str] = ()) -> Iterator[Path]:
    """Yield an empty folder to fill. Only if all goes well does it take the place of `folder`."""
    from importlib.metadata import version

    folder = folder.resolve()
    _check_replaceable(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        files = sorted(file for file in draft.rglob("*") if file.is_file())
        complete = replace(
            manifest,
            libraries={name: version(name) for name in ("contrasta", *libraries)},
            checksums={file.relative_to(draft).as_posix(): sha256(file) for file in files},
        )
        text = json.dumps(asdict(complete), ensure_ascii=False, indent=2)
        (draft / MANIFEST).write_text(text + "\n", encoding="utf-8")
        # Beside the folder, not in the scratch space, so that no interruption can delete it.
        previous = Path(f"{scratch}-previous")
        if folder.exists():
            _check_replaceable(folder)
            folder.rename(previous)
        draft.rename(folder)
        shutil.rmtree(previous, ignore_errors=True)


def _check_replaceable(folder: Path) -> None:
    """Replacing a folder deletes what it holds, which must be a model's own files and no more."""
    if folder.is_file():
        raise ModelError(f"{folder} is a file: name a folder for the model")
    held = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    try:
        own = {MANIFEST, *json.loads((folder / MANIFEST).read_bytes())["checksums"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    if held - own:
        raise ModelError(
            f"{folder} holds {min(held - own)}, which is not part of a model: name another folder"
        )
