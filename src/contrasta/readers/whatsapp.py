"""A WhatsApp chat, as Android and iOS export it or as it is copied from the screen."""

import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice

from contrasta.readers.chat import DELETED, OMITTED, STICKER, SYSTEM, ChatMessage, read_chat
from contrasta.readers.columns import Field
from contrasta.readers.limits import MAX_DOCUMENT_SIZE, megabytes
from contrasta.readers.pending import Found
from contrasta.readers.source import Source

_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_NO_MARKS = dict.fromkeys(map(ord, _MARKS))
_M = f"[{_MARKS}]{{0,4}}"
_SPACE = rf"[^\S\n]{{1,2}}{_M}"
_DATE = rf"(?P<a>\d{{4}}|\d\d?){_M}[-/.] ?(?P<b>\d\d?){_M}(?:[-/.] ?(?P<c>\d{{4}}|\d\d?)\.?{_M})?"
_CLOCK = (
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.]\d\d)?"
    rf"(?:\s?(?P<half>[ap]\.?\s?m\.?|(?:de la|da|del) (?:[^\W\d]{{5,9}})|h))?{_M}"
)
_STAMPS = tuple(
    re.compile(_M + pattern, re.IGNORECASE)
    for pattern in (
        rf"{_DATE}(?:,| à| a las?)?{_SPACE}{_CLOCK}{_SPACE}[-–]{_SPACE}",
        rf"\[{_M}{_DATE},?{_SPACE}{_CLOCK}\]{_SPACE}",
        rf"\[{_M}{_CLOCK},?{_SPACE}{_DATE}\]{_SPACE}",
        rf"(?=\S+/\S+/){_DATE},?{_SPACE}(?=\d+:\d+:){_CLOCK}:{_SPACE}",
    )
)
_SENDER = re.compile(r"(?P<sender>[^\n]{1,100}?):(?:[ \xa0]|$)", re.MULTILINE)
_LINES_OF_TITLE = 3

# Android's own lines have no sender, but a group's new name may bring a colon into one.
_RENAMING = re.compile(r"\b(?:cambi(?:ó|aste)|cre(?:ó|aste)|changed|created|mudou|criou) .*[\"“«]")
# iOS gives its own lines a sender, and opens them with a direction mark.
_OF_THE_SYSTEM = re.compile(
    r"\u200e[^\n]{0,200}?\b(?:cifrad|criptograf|chiffr|xifra|encrypted|añadi|added|adicion|sali[óse]"
    r"|left|saiu|cre[óa]|criou|cambi[óa]|changed|mudou|elimin|removed|deleted|uni[ós]|joined|entrou"
    r"|llamada|videollamada|(?:voice|video) call|admin|contact|temporales|disappearing|bloque"
    r"|blocked|fij[óa]|pinned|esperando|waiting|ubicación|location)[^\n]{0,250}",
    re.IGNORECASE,
)
_DELETED = re.compile(
    r"(?:se eliminó|eliminaste) este mensaje|este mensaje (?:fue|ha sido) eliminado|null"
    r"|this message was deleted|you deleted this message|(?:esta )?mensagem (?:foi )?apagada"
    r"|aquest missatge s['’]ha suprimit|has suprimit aquest missatge"
    r"|esperando (?:este|el) mensaje|waiting for this message"
    r"|(?:video)?llamada (?:de voz |de video )?perdida|missed (?:voice|video) call",
    re.IGNORECASE,
)
_LOCATION = re.compile(r"(?:ubicación|location|localização): https://maps\.\S+", re.IGNORECASE)
_ABSENT = (
    r"(?:omitid[oa]s?|omitted|omitió|ocult[oa]|ocultad[oa]|om[eè]s(?:os)?|omis|absente?|ausente)"
)
_MEDIUM = (
    r"(?:imagen?|imagem|v[ií]deo|[aá]udio|sticker|figurinha|gif|documento?|tarjeta de contacto"
    r"|contact card|nota de v[ií]deo|video note)"
)
_OMITTED = re.compile(
    rf"(?:^|\u200e)(?:<[^<>\n]{{0,60}}\b{_ABSENT}\b[^<>\n]{{0,20}}>|{_MEDIUM} {_ABSENT})$",
    re.IGNORECASE | re.MULTILINE,
)
_FILE = r"(?P<file>[^<>\n\u200e]{1,250}\.\w{2,5})"
_ATTACHED = (
    re.compile(rf"\u200e?<(?!https?:)[^\W\d][\w ]{{2,20}}[ \xa0]?: {_FILE}>"),
    re.compile(
        rf"\A\u200e?{_FILE} \((?:archivo adjunto|file attached|(?:arquivo|ficheiro) anexado"
        r"|fitxer adjunt|fichier joint|datei angehängt|file allegato)\)",
        re.IGNORECASE,
    ),
)
# Before a document, iOS gives its name and its length.
_ABOUT_A_DOCUMENT = re.compile(r"[^\n]{1,250}\.\w{3,4}(?: • \u200e?\d+ \w+)? ?")
_EDITED = re.compile(
    r" ?\u200e?<(?:se editó este mensaje|this message was edited|mensagem editada)\.?>$",
    re.IGNORECASE,
)


def is_whatsapp(source: Source, fields: Sequence[Field]) -> bool:
    return _stamp_of(source) is not None


def read_whatsapp(source: Source) -> Iterator[Found]:
    """The chat is read twice, since its last date may be the one that shows the order of all."""
    stamp = _stamp_of(source)
    assert stamp
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="surrogatepass") as copy:
        order = _DateOrder()
        for line in source.lines(newline=None):
            copy.write(line)
            if found := stamp.match(line):
                order.add(found)
        if order.is_guess:
            source.skip("skip_month_first" if order.best == "mdy" else "skip_day_first", 0)
        copy.seek(0)
        yield from read_chat(source, _messages(source, copy, stamp, order.best))


def _stamp_of(source: Source) -> re.Pattern[str] | None:
    """How this chat opens a message. Lines in another way were pasted into one."""
    top = [line for line in source.opening.splitlines() if line.strip()][: _LINES_OF_TITLE + 1]
    for place, line in enumerate(top):
        for stamp in _STAMPS:
            if first := stamp.match(line):
                lines = source.encoding.decode(source.head[: 1 << 16]).splitlines()
                sent = (
                    found
                    for line in lines
                    if (found := stamp.match(line)) and _SENDER.match(line, found.end())
                )
                needed = 3 if place else 1 if first["c"] else 2
                return stamp if len(list(islice(sent, needed))) == needed else None
    return None


class _DateOrder:
    """The order in which a chat's dates exist and, after that, go back least often."""

    def __init__(self) -> None:
        self._faults = {order: [0, 0] for order in ("dmy", "mdy", "ymd")}
        self._last: dict[str, date] = {}
        self._typed: tuple[str, ...] = ()
        self._is_american = False
        self._differ = False

    def add(self, stamp: re.Match[str]) -> None:
        if self._typed == (typed := stamp.group("a", "b", "c")):
            return
        self._typed = typed
        self._is_american |= stamp["half"] in ("AM", "PM") and not typed[0].startswith("0")
        self._differ |= bool(typed[2]) and int(typed[0]) != int(typed[1])
        for order, faults in self._faults.items():
            if day := _date(stamp, order):
                faults[1] += day < self._last.get(order, day)
                self._last[order] = day
            else:
                faults[0] += 1

    @property
    def best(self) -> str:
        usual = ("mdy", "dmy", "ymd") if self._is_american else ("dmy", "mdy", "ymd")
        # Nearly any date exists with its year first, so that order needs the others to fail.
        return min(usual, key=lambda o: (self._faults[o][0], o == "ymd", self._faults[o][1]))

    @property
    def is_guess(self) -> bool:
        return self._differ and self.best != "ymd" and self._faults["dmy"] == self._faults["mdy"]


def _date(stamp: re.Match[str], order: str) -> date | None:
    if not stamp["c"]:
        return None
    parts = dict(zip(order, map(int, stamp.group("a", "b", "c")), strict=True))
    try:
        return date(parts["y"] + 2000 * (parts["y"] < 100), parts["m"], parts["d"])
    except ValueError:
        return None


def _time(stamp: re.Match[str]) -> str:
    hour, half = int(stamp["hour"]), (stamp["half"] or "h").lower()
    if half != "h" and hour <= 12:
        is_night = half.endswith(("noche", "noite"))
        is_late = half.startswith("p") or half.endswith(("tarde", "mediodía"))
        hour = hour % 12 + 12 * (is_late or (is_night and 5 < hour < 12))
    return f"{hour:02}:{int(stamp['minute']):02}"


def _messages(
    source: Source, lines: Iterable[str], stamp: re.Pattern[str], order: str
) -> Iterator[ChatMessage]:
    opened, size = None, 0
    body: list[str] = []
    for line in lines:
        if (found := stamp.match(line)) and not (opened and _is_typed(found, opened)):
            yield from _finished(opened, "".join(body), order)
            opened, body, size = found, [line[found.end() :]], 0
        elif (size := size + len(line) + 50) > MAX_DOCUMENT_SIZE:
            raise source.error("read_long_message", limit=megabytes(MAX_DOCUMENT_SIZE))
        else:
            body.append(line)
    yield from _finished(opened, "".join(body), order)


def _is_typed(stamp: re.Match[str], before: re.Match[str]) -> bool:
    """Whether a line with a date and no sender was typed: a phone writes all dates alike."""
    forms = {(len(s["c"] or ""), bool(s["half"]), "," in s[0]) for s in (stamp, before)}
    return len(forms) > 1 and not _SENDER.match(stamp.string, stamp.end())


def _finished(stamp: re.Match[str] | None, body: str, order: str) -> Iterator[ChatMessage]:
    if stamp is None:
        if body.strip():
            yield ChatMessage(body)
        return
    sent = _SENDER.match(body)
    if not sent or _RENAMING.search(sent["sender"]):
        # The system says its piece in one line.
        yield ChatMessage(body if not sent and "\n" in body.strip() else "", kind=SYSTEM)
        return
    yield replace(
        _content(body[sent.end() :].strip()),
        sender=" ".join(sent["sender"].translate(_NO_MARKS).split()).removeprefix("~ "),
        date=str(_date(stamp, order) or ""),
        time=_time(stamp),
    )


def _content(body: str) -> ChatMessage:
    body = _EDITED.sub("", body)
    for pattern in (*_ATTACHED, _OMITTED):
        if found := pattern.search(body):
            file = found.groupdict().get("file", "").strip()
            before, after = body[: found.start()], body[found.end() :].strip()
            before = "" if _ABOUT_A_DOCUMENT.fullmatch(before) and "//" not in before else before
            after = "" if after in (file, file.rpartition(".")[0]) else after
            caption = f"{before.strip()}\n{after}".translate(_NO_MARKS)
            kind = STICKER if "sticker" in found[0].lower() else OMITTED
            return ChatMessage(caption, attachments=[file] if file else [], kind=kind)
    plain = body.translate(_NO_MARKS)
    if _DELETED.fullmatch(plain.removesuffix(".")):
        return ChatMessage(
            kind=SYSTEM if "call" in plain or "llamada" in plain.lower() else DELETED
        )
    if _OF_THE_SYSTEM.fullmatch(body) or _LOCATION.fullmatch(plain):
        return ChatMessage(kind=SYSTEM)
    return ChatMessage(plain)
