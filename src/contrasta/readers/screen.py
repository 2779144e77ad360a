"""From the lines in a picture to its paragraphs, without what an app drew around them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


_CLOCK = r"\d\d?:\d\d(?: ?[apAP]\.? ?[mM]\.?)?"
_TICKS = r"(?: ?[✓✔√/VvWw]){0,3}"
_STAMP = re.compile(rf"(?:[Ee]ditado |[Ee]dited |[\d.,]+ ?[KM]? )?{_CLOCK}{_TICKS}")
_STAMP_AT_THE_END = re.compile(rf"(?<![\d:]) ?{_CLOCK}{_TICKS}$")
_BEFORE_AN_HOUR = re.compile(
    r"(?:\b(?:las?|a|de|y|hasta|desde|sobre|at|hora|horario)|[:–-])$", re.I
)
_STATUS = re.compile(rf"{_CLOCK}|\d ?%|\b(?:[345]G|LTE)\b")
_LABEL = re.compile(
    r"\W*(?:\w )?(?:Reenviado(?: muchas veces)?|Forwarded(?: many times)?|online"
    r"|[Ee]n línea|[Ee]scribiendo|[Úú]lt(?:\.|ima) vez .{0,30}|last seen .{0,30}"
    r"|Escribe un (?:mensaje|comentario)"
    r"|Type a message|[\d.,]+ ?(?:mil|K)? (?:miembros|suscriptores|participantes))\W*"
)
_BUTTON = (
    r"Me gusta|Comentar|Compartir|Responder|Reenviar|Enviar|Guardar|Seguir|Siguiendo|Retuitear"
    r"|Repostear|Citar|Mensaje|Buscar|Inicio|Chats|Atrás|Hoy|HOY|Ayer|AYER|Silenciar|SILENCIAR"
    r"|Unirme|Suscribirse|Ver (?:más|traducción)|Traducir(?: post| Tweet)?|Post|Tweet|Publicación"
    r"|Like|Comment|Share|Reply|Send|Follow|Message|Today|Yesterday|See more"
    r"|[Hh]ace \d+ ?\w{1,7}|\d+ ?(?:h|min|d)\b"
    r"|[\d.,]++ ?(?:mil|K|M)? ?(?:[Cc]omentarios|veces compartido|[Cc]ompartidos|Me gusta|Retweets"
    r"|Reposts|Citas|[Rr]eproducciones|[Vv]isualizaciones|[Vv]istas|comments|shares|[Ll]ikes|Views)"
    rf"|{_CLOCK} ?[·•.-] ?\d\d?[ /]\w+\.?[ /]\d+"
)
_BUTTONS = re.compile(rf"(?:(?:\W|\b\w\b)*+(?:{_BUTTON}))++(?:\W|\b\w\b)*+")
_COUNTER = re.compile(r"\W*[\d.,]+ ?(?:mil|K|M)?\W*")
# The recogniser knows Chinese too, and sees it in icons.
_ICON = re.compile(r"[\u2190-\u21ff\u2500-\u25ff\u2e80-\u9fff]")
_STATUS_BAR, _TITLE_BAR = 0.13, 0.3
"""How far down each may reach, as a share of the screen's width."""


def arrange(lines: Sequence[Line], screen: tuple[int, int] | None) -> str:
    """`screen` is the picture's width and height, unless it is known to be a page."""
    if screen:
        lines = _without_bars([line for line in map(_without_icons, lines) if line.text], *screen)
        lines = [line for line in lines if not _is_label(line, lines)]
    blocks = _blocks(_rows(lines))
    paragraphs = [_joined(block) for block in blocks]
    if screen:
        has_buttons = any(map(_BUTTONS.fullmatch, paragraphs))
        paragraphs = [
            _without_stamp(text)
            for text in paragraphs
            if not (_BUTTONS.fullmatch(text) or (has_buttons and _COUNTER.fullmatch(text)))
        ]
    return "\n".join(text for text in paragraphs if sum(map(str.isalnum, text)) > 1)


def _without_icons(line: Line) -> Line:
    if len(_ICON.findall(line.text)) > 3:
        return line
    return line._replace(text=" ".join(_ICON.sub(" ", line.text).split()))


def _without_bars(lines: Sequence[Line], width: int, height: int) -> list[Line]:
    """Without the row of the clock and the battery and, in a chat, the name below it."""
    unit = min(width, height)
    signs = [n for n in lines if n.bottom < _STATUS_BAR * unit and _STATUS.search(n.text)]
    bar = [n for n in lines if signs and abs(n.middle - signs[0].middle) < signs[0].height / 2]
    words = sum(len(re.findall(r"[^\W\d]{4,}", line.text)) for line in bar)
    is_on_top = all(
        line in bar or line.middle > sign.middle for sign in signs[:1] for line in lines
    )
    if words > 2 or not is_on_top or any(n.height > 0.08 * unit or len(n.text) > 24 for n in bar):
        bar = []
    rest = [line for line in lines if line not in bar]
    if not bar or not any(_STAMP.fullmatch(n.text) or _LABEL.fullmatch(n.text) for n in rest):
        return rest
    title = [line for line in rest if line.middle < _TITLE_BAR * unit * 0.8]
    is_title = all(
        len(line.text) < 32 and line.right < 0.8 * width for line in title if len(line.text) > 3
    )
    return [line for line in rest if not (is_title and line in title)]


def _is_label(line: Line, lines: Sequence[Line]) -> bool:
    """A line such as "10:30" or "en línea" may also be the end of a sentence above it."""
    if not (_STAMP.fullmatch(line.text) or _LABEL.fullmatch(line.text)):
        return False
    return not any(
        _follows(above, line)
        and abs(above.left - line.left) < line.height / 2
        and len(above.text) > 24
        and above.text[-1].isalpha()
        for above in lines
    )


def _without_stamp(text: str) -> str:
    """A bubble's time shares the last line of its message."""
    found = _STAMP_AT_THE_END.search(text)
    before = text[: found.start()] if found else text
    return text if _BEFORE_AN_HOUR.search(before) else before


def _rows(lines: Sequence[Line]) -> list[Line]:
    """Widely spaced words are found one by one."""
    rows: list[Line] = []
    for line in sorted(lines, key=lambda line: line.left):
        for place, row in enumerate(rows):
            height = min(row.height, line.height)
            if abs(row.middle - line.middle) < height / 2 and line.left - row.right < 0.7 * height:
                top, bottom = min(row.top, line.top), max(row.bottom, line.bottom)
                rows[place] = Line(f"{row.text} {line.text}", row.left, top, line.right, bottom)
                break
        else:
            rows.append(line)
    return sorted(rows, key=lambda row: row.middle)


def _blocks(rows: Sequence[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for row in rows:
        if block := next((b for b in reversed(blocks) if _follows(b[-1], row)), None):
            block.append(row)
        else:
            blocks.append([row])
    return blocks


def _follows(above: Line, line: Line) -> bool:
    small, large = sorted((above.height, line.height))
    is_under = line.left < above.right and above.left < line.right
    return (
        is_under and large < 1.7 * small and small / 2 < line.middle - above.middle < 1.55 * large
    )


def _joined(block: Sequence[Line]) -> str:
    """A line that stops well short was ended on purpose, unless the next is lower case."""
    width = max(line.right - line.left for line in block)
    text = block[0].text
    for above, line in pairwise(block):
        if re.search(r"[^\W\d]-$", text) and line.text[0].islower():
            text = text[:-1] + line.text
        else:
            is_short = above.right - above.left < 0.55 * width and not above.text.isupper()
            text += ("\n" if is_short and not line.text[0].islower() else " ") + line.text
    return text
