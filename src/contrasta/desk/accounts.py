"""Named reviewers, their passwords and their sessions. Neither secret is stored as it is."""

import hashlib
import secrets
import threading
import time
import unicodedata
from collections import deque

from contrasta.desk.database import Database, now
from contrasta.desk.refusal import Refusal
from contrasta.errors import ContrastaError

MIN_PASSWORD_LENGTH = 10
SESSION_SECONDS = 14 * 24 * 3600
ATTEMPTS_PER_MINUTE = 10


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._attempts: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        with self._database.reading() as db:
            return [name for (name,) in db.execute("SELECT name FROM desk_reviewers ORDER BY 1")]

    def add(self, name: str, password: str) -> None:
        """Add a reviewer, or give one a new password and end their sessions."""
        if not name.strip() or not name.isprintable():
            raise ContrastaError("a reviewer needs a name, on one line")
        if len(password) < MIN_PASSWORD_LENGTH:
            raise ContrastaError(f"a password needs at least {MIN_PASSWORD_LENGTH} characters")
        name, salt = self._known_as(name), secrets.token_bytes(16)
        hashed = _scrypt(password, salt)
        with self._database.writing() as db:
            db.execute("REPLACE INTO desk_reviewers VALUES (?, ?, ?)", (name, salt, hashed))
            db.execute("DELETE FROM desk_sessions WHERE name = ?", (name,))

    def remove(self, name: str) -> None:
        name = self._known_as(name)
        with self._database.writing() as db:
            if not db.execute("DELETE FROM desk_reviewers WHERE name = ?", (name,)).rowcount:
                raise ContrastaError(f"there is no reviewer called {name}")
            db.execute("DELETE FROM desk_sessions WHERE name = ?", (name,))

    def sign_in(self, name: str, password: str) -> str:
        """A new session's token."""
        self._count_attempt(_folded(name))
        name = self._known_as(name)
        with self._database.reading() as db:
            row = db.execute(
                "SELECT salt, password FROM desk_reviewers WHERE name = ?", (name,)
            ).fetchone()
        # An unknown name takes as long as a wrong password.
        salt, expected = row or (b"", b"")
        if not secrets.compare_digest(_scrypt(password, salt), expected):
            raise Refusal("refused_password")
        token = secrets.token_urlsafe(32)
        with self._database.writing() as db:
            db.execute("DELETE FROM desk_sessions WHERE expires < ?", (now(),))
            session = (_digest(token), name, now(SESSION_SECONDS))
            db.execute("INSERT INTO desk_sessions VALUES (?, ?, ?)", session)
        return token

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

    def _count_attempt(self, name: str) -> None:
        with self._lock:
            while self._attempts and self._attempts[0][0] < time.monotonic() - 60:
                self._attempts.popleft()
            if sum(tried == name for _, tried in self._attempts) >= ATTEMPTS_PER_MINUTE:
                raise Refusal("refused_attempts")
            self._attempts.append((time.monotonic(), name))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _scrypt(password: str, salt: bytes) -> bytes:
    typed = unicodedata.normalize("NFC", password).encode()
    return hashlib.scrypt(typed, salt=salt, n=2**14, r=8, p=5)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
