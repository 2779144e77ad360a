"""What a run says on standard error: a progress bar, each failure, and a closing count."""

import math
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from contrasta.batch.job import Result
from contrasta.document import Failure
from contrasta.messages import Language, Words, say, translate
from contrasta.readers.account import Skip
from contrasta.readers.pending import UNREAD
from contrasta.writers.phrases import printable

_FAILED = "failed"
_DELAY = 1.0
_LOG_INTERVAL = 15.0


def outcome(result: Result) -> tuple[str, str]:
    """What a result is counted as, and what is said of it, if anything."""
    if isinstance(result, Failure):
        return _FAILED, result.error
    return result.verdict.label, result.article.extra.get(UNREAD, "")


class Progress:
    def __init__(self, language: Language, *, bar: bool) -> None:
        self._language = language
        self._counts: Counter[str] = Counter()
        self._skipped = 0
        self._closed = threading.Event()
        on_terminal = sys.stderr.isatty()
        self._bar: Any = None
        if bar and on_terminal:
            from tqdm import tqdm

            unit = translate("check_unit", language)
            self._bar = tqdm(unit=unit, leave=False, smoothing=0.02, delay=_DELAY)
        # A log gets a whole line now and then, in place of a bar that redraws itself.
        self._next_line = time.monotonic() + _LOG_INTERVAL if bar and not on_terminal else math.inf

    @property
    def total(self) -> int:
        return self._counts.total()

    @property
    def failed(self) -> int:
        return self._counts[_FAILED]

    @property
    def _articles(self) -> Words:
        return Words("check_articles", count=self.total)

    def expect(self, inputs: Sequence[str], find: Callable[[], Iterator[object]]) -> None:
        """Count the articles in the background, so that the bar can tell the time left."""

        def count() -> None:
            if not self._closed.wait(3 * _DELAY):
                still_open = takewhile(lambda _: not self._closed.is_set(), find())
                self._bar.total = sum(1 for _ in still_open)

        paths = [Path(name) for name in inputs]
        if self._bar is not None and all(path.is_file() or path.is_dir() for path in paths):
            threading.Thread(target=count).start()

    def count(self, result: Result) -> None:
        self.add(*outcome(result))

    def count_kept(self, result: Result) -> None:
        """An earlier run checked it, so it must not set the pace."""
        if self._bar is not None:
            self._bar.last_print_n += 1
            self._bar.initial += 1
        self.count(result)

    def add(self, label: str, remark: str = "", number: int = 1) -> None:
        self._counts[label] += number
        if remark:
            self.say(remark)
        if self._bar is not None:
            self._bar.update(number)
        if time.monotonic() > self._next_line:
            self._next_line = time.monotonic() + _LOG_INTERVAL
            self.say(Words("check_so_far", articles=self._articles))

    def skip(self, skip: Skip) -> None:
        self.left_out(skip, skip.number)

    def left_out(self, what: str, number: int) -> None:
        self._skipped += number
        self.say(what)

    def resume(self, finished: int) -> None:
        if finished:
            self.say(Words("check_resuming", articles=Words("check_articles", count=finished)))

    def follow(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.count(result)
            yield result

    def say(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print("contrasta:", printable(say(message, self._language)), file=sys.stderr)

    def summarise(self) -> None:
        if self.total and self.total + self._skipped > 1:
            counts = [Words(f"tally_{label}", count=n) for label, n in self._counts.most_common()]
            summary = Words("check_summary", articles=self._articles, counts=counts)
            if self._skipped:
                summary = Words("check_summary_skips", summary=summary, count=self._skipped)
            self.say(summary)

    def close(self) -> None:
        self._closed.set()
        if self._bar is not None:
            self._bar.close()
