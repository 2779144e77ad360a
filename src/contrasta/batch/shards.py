"""A batch on a disk that every worker shares: what each reads, and the parts that each writes.

A shard is a run of input files. Its reader cuts it into pieces, so that even one large file is
checked everywhere, and whoever checks a piece writes it as one part of the output folder. All that
passes between them is plain data, and only counts and faults come back.
"""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from contrasta.batch.job import Chunk, Item, Result, chunked
from contrasta.batch.journal import journal_at, tag
from contrasta.batch.output import held, require_inputs
from contrasta.batch.progress import Progress, outcome
from contrasta.errors import ContrastaError
from contrasta.messages import Language, Words, pack, unpack
from contrasta.readers.account import Context, Options, Skip
from contrasta.readers.decoding import as_typed
from contrasta.readers.files import files_in, may_be_chat
from contrasta.readers.inputs import find
from contrasta.readers.links import is_url
from contrasta.readers.pending import Pending, from_plain, to_plain
from contrasta.readers.pseudonyms import lent_key, own_key

Plain = dict[str, Any]

SHARD_BYTES = 16_000_000
PIECE_CHUNKS = 64
_PIECE_BYTES = 32_000_000
_FILE_OVERHEAD = 16_000
_PARTS = "part-[0-9]*-[0-9]*.*"


@dataclass(frozen=True, slots=True)
class Plan:
    """All that a worker needs besides its shard or its piece."""

    drafts: Path
    """A hidden folder for the parts and their journals, until all are done."""
    format: str
    language: Language
    quick: bool
    options: Options
    home: Path
    """What the inputs' names are relative to. Reports give them as they were typed."""
    is_one_of_many: bool
    key: bytes | None
    """For pseudonyms, which must not depend on the node that reads."""
    piece_chunks: int

    def read(self, shard: Plain) -> Iterator[Plain]:
        self._require_shared_disk()
        skips: list[Skip] = []
        context = Context(self.options, skips.append, self.is_one_of_many)
        with chdir(self.home), lent_key(self.key):
            for name in shard["names"]:
                if not os.path.lexists(name):
                    raise ContrastaError(Words("error_not_shared", path=name))
            chunks = chunked(find(shard["names"], context), quick=self.quick)
            for number in count():
                if not (items := self._piece(chunks)):
                    break
                name = f"part-{shard['number']:06}-{number:06}.{self.format}"
                yield {"name": name, "items": list(map(to_plain, items))}
        yield {"skips": [(pack(skip), skip.number) for skip in skips]}

    def write(self, piece: Plain, check: Callable[[str, Chunk], list[Result]]) -> Plain:
        """A piece that was begun before, in this run or an earlier one, is resumed."""
        if "items" not in piece:
            return piece
        self._require_shared_disk()
        name = piece["name"]
        outcomes: Counter[tuple[str, str]] = Counter()

        def note(result: Result) -> None:
            label, remark = outcome(result)
            outcomes[label, remark and pack(remark)] += 1

        def checked(items: Iterator[Item]) -> Iterator[Result]:
            for chunk in chunked(items, quick=self.quick):
                for result in check(name, chunk):
                    note(result)
                    yield result

        part = self.drafts / name
        with held(part), journal_at(part.with_suffix(".partial"), self.language) as journal:
            journal.complete(map(from_plain, piece["items"]), checked, note)
            journal.save(part, self.format)
        return {"name": name, "outcomes": [(*what, n) for what, n in outcomes.items()]}

    def _piece(self, chunks: Iterator[Chunk]) -> list[Item]:
        items: list[Item] = []
        size = 0
        for number, chunk in enumerate(chunks, 1):
            items += chunk
            size += sum(len(item.content) for item in chunk if isinstance(item, Pending))
            if number == self.piece_chunks or size > _PIECE_BYTES:
                break
        return items

    def _require_shared_disk(self) -> None:
        for folder, shown in (self.drafts, self.drafts.parent), (self.home, self.home):
            if not folder.is_dir():
                raise ContrastaError(Words("error_not_shared", path=shown))


def into_folder(
    inputs: Sequence[str],
    folder: Path,
    run: object,
    work: Callable[[Plan, list[Plain]], Iterable[Plain]],
    progress: Progress,
    *,
    format: str,
    language: Language,
    quick: bool,
    options: Options,
) -> None:
    """`work` has every shard read and every piece written. `run` determines the results."""
    _check_inputs(inputs, folder)
    with _drafting(folder, tag(run, language)) as drafts:
        home = Path(drafts.anchor) if all(map(os.path.isabs, inputs)) else Path.cwd()
        is_many = len(inputs) > 1 or Path(inputs[0]).is_dir()
        key = None if options.keep_phones else own_key()
        plan = Plan(drafts, format, language, quick, options, home, is_many, key, PIECE_CHUNKS)
        shards = _shards(inputs, Context(options, progress.skip))
        parts = []
        for done in work(plan, [{"number": n, "names": names} for n, names in enumerate(shards)]):
            for skip, number in done.get("skips", ()):
                progress.left_out(unpack(skip), number)
            for label, remark, number in done.get("outcomes", ()):
                progress.add(label, unpack(remark), number)
            parts += [done["name"]] if "name" in done else []
        for earlier in list(folder.glob(_PARTS)):
            earlier.unlink()
        for name in parts:
            (drafts / name).replace(folder / name)


def _check_inputs(inputs: Sequence[str], folder: Path) -> None:
    for name in inputs:
        if name == "-" or is_url(name) or Path(name).is_fifo():
            raise ContrastaError(Words("error_shard_input", name=name))
        if folder.resolve().is_relative_to(Path(name).resolve()):
            raise ContrastaError(Words("error_output_is_input", output=folder))
    require_inputs(inputs, folder)


@contextmanager
def _drafting(folder: Path, run: str) -> Iterator[Path]:
    """The only parts that are ever replaced are those of this run, stopped as it moved them in."""
    folder.mkdir(exist_ok=True)
    drafts = folder.resolve() / f".{run}.partial"
    with held(folder / "parts"):
        others = set(folder.glob("[!.]*")) - set(folder.glob(_PARTS) if drafts.exists() else ())
        if others:
            raise ContrastaError(Words("error_output_not_empty", output=folder))
        drafts.mkdir(exist_ok=True)
        yield drafts
        shutil.rmtree(drafts)


def _shards(inputs: Sequence[str], context: Context) -> Iterator[list[str]]:
    """A chat is read with the files beside it, as some of those are its attachments."""
    if any(may_be_chat(Path(name).name) for name in inputs):
        yield list(inputs)
        return
    names: list[str] = []
    size = 0
    for given in inputs:
        for name, its_size in _units(given, context):
            names.append(name)
            if (size := size + its_size) >= SHARD_BYTES:
                yield names
                names, size = [], 0
    if names:
        yield names


def _units(name: str, context: Context) -> Iterable[tuple[str, int]]:
    """The files under a name, with their sizes. A folder that holds a chat stays whole."""
    left_out: list[tuple[Path, str]] = []
    files = list(files_in(Path(name), lambda entry, kind: left_out.append((entry, kind))))
    if files in ([], [Path(name)]):
        return [(name, _size(Path(name)))]
    chats = {file.parent for file in files if may_be_chat(file.name)}
    sizes: Counter[str] = Counter()
    for file in files:
        unit = next((folder for folder in reversed(file.parents) if folder in chats), file)
        sizes[str(unit)] += _size(file)
    kinds = Counter(kind for entry, kind in left_out if chats.isdisjoint(entry.parents))
    context.skip_all(context.options.shown(as_typed(Path(name))), kinds)
    return sizes.items()


def _size(file: Path) -> int:
    try:
        return _FILE_OVERHEAD + file.stat().st_size
    except OSError:  # Its reader will say why.
        return _FILE_OVERHEAD
