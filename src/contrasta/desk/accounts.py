"""Named reviewers, their passwords and their sessions. Neither secret is stored as it is."""

import hashlib
import hmac
import secrets
import threading
import time
import unicodedata
from collections import deque
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network

from contrasta.desk.database import Database, now
from contrasta.desk.refusal import Refusal
from contrasta.errors import ContrastaError
from contrasta.messages import Words

MIN_PASSWORD_LENGTH = 10
SESSION_SECONDS = 14 * 24 * 3600
ATTEMPTS_PER_MINUTE = 10

_Guesser = tuple[str, str]
"""The name that was tried, and from where."""


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._attempts: deque[tuple[float, _Guesser]] = deque()
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        with self._database.reading() as db:
            return [name for (name,) in db.execute("SELECT name FROM desk_reviewers ORDER BY 1")]

    def add(self, name: str, password: str) -> None:
        """Add a reviewer, or give one a new password and end their sessions."""
        if not name.strip() or not name.isprintable():
            raise ContrastaError(Words("reviewer_no_name"))
        if len(password) < MIN_PASSWORD_LENGTH:
            raise ContrastaError(Words("reviewer_short_password", count=MIN_PASSWORD_LENGTH))
        name, salt = self._known_as(name), secrets.token_bytes(16)
        hashed = _scrypt(password, salt)
        with self._database.writing() as db:
            db.execute("REPLACE INTO desk_reviewers VALUES (?, ?, ?)", (name, salt, hashed))
            db.execute("DELETE FROM desk_sessions WHERE name = ?", (name,))

    def remove(self, name: str) -> None:
        name = self._known_as(name)
        with self._database.writing() as db:
            if not db.execute("DELETE FROM desk_reviewers WHERE name = ?", (name,)).rowcount:
                raise ContrastaError(Words("reviewer_unknown", name=name))
            db.execute("DELETE FROM desk_sessions WHERE name = ?", (name,))

    def sign_in(self, name: str, password: str, address: str = "", mark: str = "") -> str:
        """A new session's token. Wrong passwords hold up only the place that they came from.

        That is an address or, since colleagues share one, the browsers with the reviewer's `mark`.
        """
        name = self._known_as(name)
        # An unknown name takes as long as a wrong password.
        salt, expected = self._secret(name)
        is_known = expected and secrets.compare_digest(mark.encode(), _mark(expected).encode())
        guesser = (_folded(name), mark if is_known else _network(address))
        attempt = self._count_attempt(guesser)
        if not secrets.compare_digest(_scrypt(password, salt), expected):
            raise Refusal("refused_password")
        with self._lock, suppress(ValueError):
            self._attempts.remove(attempt)
        token = secrets.token_urlsafe(32)
        with self._database.writing() as db:
            db.execute("DELETE FROM desk_sessions WHERE expires < ?", (now(),))
            session = (_digest(token), name, now(SESSION_SECONDS))
            db.execute("INSERT INTO desk_sessions VALUES (?, ?, ?)", session)
        return token

    def mark_of(self, name: str) -> str:
        """What a browser keeps to show that this reviewer has signed in on it. It opens nothing."""
        return _mark(self._secret(self._known_as(name))[1])

    def sign_out(self, token: str) -> None:
        with self._database.writing() as db:
            db.execute("DELETE FROM desk_sessions WHERE token = ?", (_digest(token),))

    def reviewer(self, token: str) -> str:
        """Whose session this is. Empty if it is nobody's."""
        with self._database.reading() as db:
            row = db.execute(
                "SELECT name FROM desk_sessions WHERE token = ? AND expires > ?",
                (_digest(token), now()),
            ).fetchone()
        return row["name"] if row else ""

    def _known_as(self, name: str) -> str:
        """The name as it was first given, whatever capitals it is typed in."""
        return next((n for n in self.names() if _folded(n) == _folded(name)), name.strip())

    def _secret(self, name: str) -> tuple[bytes, bytes]:
        with self._database.reading() as db:
            row = db.execute(
                "SELECT salt, password FROM desk_reviewers WHERE name = ?", (name,)
            ).fetchone()
        return (row["salt"], row["password"]) if row else (b"", b"")

    def _count_attempt(self, guesser: _Guesser) -> tuple[float, _Guesser]:
        attempt = (time.monotonic(), guesser)
        with self._lock:
            while self._attempts and self._attempts[0][0] < time.monotonic() - 60:
                self._attempts.popleft()
            if sum(tried == guesser for _, tried in self._attempts) >= ATTEMPTS_PER_MINUTE:
                raise Refusal("refused_attempts")
            self._attempts.append(attempt)
        return attempt


def _network(address: str) -> str:
    """One machine can take any IPv6 address in its network."""
    with suppress(ValueError):
        parsed = IPv6Address(address)
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _mark(hashed_password: bytes) -> str:
    return hmac.new(hashed_password, b"known browser", "sha256").hexdigest()


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _scrypt(password: str, salt: bytes) -> bytes:
    typed = unicodedata.normalize("NFC", password).encode()
    return hashlib.scrypt(typed, salt=salt, n=2**14, r=8, p=5)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
