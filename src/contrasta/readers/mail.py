"""An email, or a mailbox of them. Each gives an article, and its attachments give theirs."""

import email
import email.policy
import io
import mimetypes
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from email.message import EmailMessage
from itertools import takewhile
from typing import Any

from contrasta.document import Failure
from contrasta.errors import InputError
from contrasta.readers.account import attachment_kind
from contrasta.readers.articles import read_file
from contrasta.readers.chat import sent_by
from contrasta.readers.dates import parse_date
from contrasta.readers.decoding import decode
from contrasta.readers.files import Attachment
from contrasta.readers.formats import format_named
from contrasta.readers.limits import MAX_EMAIL_PARTS, MAX_MEDIA_SIZE, megabytes
from contrasta.readers.markup import one_line, paragraphs, parse_html
from contrasta.readers.pending import Found
from contrasta.readers.source import Source, suffix_of

_LONGEST_HEADER = 4000
_PREFIXES = re.compile(r"^(?:(?:re|rv|fwd?|enc|tr|reenviar)\s*:\s*)+", re.IGNORECASE)
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)
_FORWARDING = re.compile(
    r"[-_ ]*(?:forwarded message|original message|mensaje (?:reenviado|original)|_{8}"
    r"|begin forwarded message:|inicio del mensaje reenviado:)[-_ ]*",
    re.IGNORECASE,
)
_HEADER = re.compile(
    r"\*?(?:(?P<from>from|de)|(?P<subject>subject|asunto)|to|para|cc|date|fecha|sent"
    r"|enviado(?: el)?|reply-to|responder a):\*? ?(?P<value>.*)",
    re.IGNORECASE,
)
_WROTE = re.compile(
    r"^(?:El|On) [^\n]{0,200}\d:\d\d[^\n]{0,200}\s(?:escribió|wrote):$", re.MULTILINE
)


class _Policy(email.policy.EmailPolicy):
    """Parsing a header takes more than linear time, and none that is needed is long."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        is_parsed = hasattr(value, "name")
        return super().header_fetch_parse(
            name, value if is_parsed else value[:_LONGEST_HEADER].rstrip()
        )


def read_email(source: Source) -> Iterator[Found]:
    return _read(source, source.read(MAX_MEDIA_SIZE))


def read_mailbox(source: Source) -> Iterator[Found]:
    for number, content in enumerate(_split(source), 1):
        name = f"{source.name}:{number}"
        try:
            yield from _read(replace(source, name=name), content)
        except InputError as error:
            yield Failure(name, str(error))


def _split(source: Source) -> Iterator[bytes]:
    content = bytearray()
    lines = io.TextIOWrapper(source.stream, "latin-1", newline="")  # Bytes, by any line end.
    while line := lines.readline(MAX_MEDIA_SIZE).encode("latin-1"):
        if line.startswith(b"From ") and content.endswith((b"\n\n", b"\n\r\n", b"\r\r")):
            yield bytes(content)
            content.clear()
        content += line
        if len(content) > MAX_MEDIA_SIZE:
            raise source.error("read_large_email", limit=megabytes(MAX_MEDIA_SIZE))
    yield bytes(content)


def _read(source: Source, content: bytes) -> Iterator[Found]:
    if content.count(b"\n--") > MAX_EMAIL_PARTS:
        raise source.error("read_email_parts", limit=MAX_EMAIL_PARTS)
    try:
        message = email.message_from_bytes(_as_sent(content), policy=_Policy())
        assert isinstance(message, EmailMessage)
        texts: list[str] = []
        files: list[tuple[str, bytes]] = []
        for part in _parts(message):
            is_text = part.get_content_type() in ("text/plain", "text/html")
            if is_text and not (part.is_attachment() or part.get_filename()):
                texts.append(_text(part, source))
            else:
                files.append((_name(part, len(files) + 1), _content(part)))
        subject, author, date = (_header(message, name) for name in ("subject", "from", "date"))
    # The standard library's parser lets several kinds of error out of a malformed message.
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        raise source.error("read_email_damaged") from error
    subject, date = _PREFIXES.sub("", subject), parse_date(date)
    text = "\n".join(_without_headers(_WROTE.sub("", "\n".join(texts)).split("\n"), subject))
    if text.strip() or subject or not files:
        yield replace(source.article(text, subject), author=author, date=date)
    else:
        source.skip("skip_wordless_email")
    skipped: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for name, data in files:
        seen[name] += 1
        if not format_named(suffix := suffix_of(name)):
            skipped[attachment_kind(suffix)] += 1
            continue
        folder = source.name if seen[name] == 1 else f"{source.name}/{seen[name]}"
        for found in read_file(Attachment(f"{folder}/{name}", data), source.inner()):
            yield sent_by(found, author, date)
    source.skip_all(skipped)


def _as_sent(content: bytes) -> bytes:
    """Without an editor's line ends, or the spaces that a relay may add where they change sense."""
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    content = content if b"\n" in content else content.replace(b"\r", b"\n")
    return re.sub(rb"(?<=[=\n])[ \t]++(?=\r?\n)", b"", content)


def _parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """Every part that holds something, but only one version of a text that comes in two."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    leaves = [list(_parts(inner)) for inner in part.iter_parts() if isinstance(inner, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        # The last is the richest. The first is often only a plea to read that one.
        full = [some for some in leaves if any(_content(leaf).strip() for leaf in some)]
        with_text = [
            s for s in full if any(p.get_content_subtype() in ("plain", "html") for p in s)
        ]
        leaves = (with_text or full)[-1:]
    for some in leaves:
        yield from some


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():
        return b"".join(
            inner.as_bytes() for inner in part.get_payload() if not isinstance(inner, str)
        )
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _name(part: EmailMessage, number: int) -> str:
    name = one_line(re.split(r"[/\\]", _mended(part.get_filename() or str(number)))[-1])
    if part.get_content_type() == "message/rfc822" and suffix_of(name) != ".eml":
        return f"{name}.eml"
    return (
        name
        if suffix_of(name)
        else name + (mimetypes.guess_extension(part.get_content_type()) or "")
    )


def _text(part: EmailMessage, source: Source) -> str:
    data = _content(part)
    charset = part.get_content_charset("utf-8")
    try:
        text = data.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (LookupError, ValueError):
        text = decode(data)
    if part.get_content_subtype() == "html":
        tree = parse_html(text, source.name)
        return "\n".join(line for body in tree.iter("body") for line in paragraphs(body))
    text = _QUOTING.sub("", text.replace("\r\n", "\n"))
    if str(part.get_param("format")).lower() == "flowed":
        return re.sub(
            r"(?<!^--) \n(?=.)",
            "" if part.get_param("delsp") == "yes" else " ",
            text,
            flags=re.MULTILINE,
        )
    return text


def _header(message: EmailMessage, name: str) -> str:
    with suppress(ValueError, LookupError, AttributeError, TypeError):
        return one_line(_mended(str(message.get(name, ""))))
    return ""


def _mended(text: str) -> str:
    """A header should be ASCII, and its other bytes come as surrogates."""
    return decode(text.encode(errors="surrogateescape"))


def _without_headers(lines: Sequence[str], subject: str) -> Iterator[str]:
    """A forwarded email's words, without the addresses and the date above them."""
    in_headers = False
    for place, line in enumerate(lines):
        header = _HEADER.fullmatch(line.strip())
        if header and header["from"] and not in_headers:
            block = list(takewhile(_HEADER.match, map(str.strip, lines[place : place + 3])))
            in_headers = len(block) == 3
        in_headers = in_headers and bool(header)
        if header and in_headers:
            if header["subject"] and (own := _PREFIXES.sub("", header["value"])) != subject:
                yield own
        elif not _FORWARDING.fullmatch(line[:200]):
            yield line
