"""What is said in a subtitle file, SRT or WebVTT, with who says it and when."""

import re
from collections.abc import Iterator
from html import unescape

from contrasta.document import Article
from contrasta.readers.source import Source

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*{_TIME} *--> *{_TIME}.*")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]*)? ([^<>]{1,100})>")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|<[\d:.]{5,12}>|\{\\[^{}]{0,200}\}")
_SOUND = re.compile(r"\[[^\[\]]{0,40}\]|[♪♫]|^\s*(?:>>|-(?!\d))")


def read_subtitles(source: Source) -> Iterator[Article]:
    cues = list(_said(source.text()))
    if not cues:
        raise source.error("read_no_subtitles")
    yield source.spoken(cues)


def _said(text: str) -> Iterator[tuple[str, str, float]]:
    """Each line once. Automatic captions roll: a cue opens with the last line of the one before."""
    last, last_end = "", 0
    for start, end, lines in _cues(text):
        speaker, is_rolling = "", start <= last_end
        for line in lines:
            if voice := _VOICE.search(line):
                speaker = unescape(voice[1]).strip()
            words = " ".join(_SOUND.sub(" ", unescape(_MARKUP.sub("", line))).split())
            if words:
                if not (is_rolling and words == last):
                    yield words, speaker, start
                last, is_rolling = words, False
        last_end = end


def _cues(text: str) -> Iterator[tuple[int, int, list[str]]]:
    lines = text.replace("\ufeff", "").splitlines()
    timings = [(n, found) for n, line in enumerate(lines) if (found := _TIMING.fullmatch(line))]
    ends = [*(n for n, _ in timings[1:]), len(lines)]
    for (n, timing), end in zip(timings, ends, strict=False):
        body = lines[n + 1 : end]
        # Just above the next timing stands its cue's number, or its name.
        if end < len(lines) and body and (body[-1].strip().isdecimal() or body[-2:-1] == [""]):
            body.pop()
        notes = (i for i in range(1, len(body)) if not body[i - 1] and _NOT_A_CUE.match(body[i]))
        figures = [int(figure or 0) for figure in timing.groups()]
        start, stop = (h * 3600 + m * 60 + s for h, m, s in (figures[:3], figures[3:]))
        yield start, stop, body[: next(notes, None)]
