"""A client for sites that are visited unattended, again and again."""

import os
import re
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

import httpx
from protego import Protego

from contrasta.errors import ContrastaError, InputError
from contrasta.messages import Words, at
from contrasta.readers.fetch import MAX_REDIRECTS, Download, StatusError, Validators, fetch

CONTACT_VARIABLE = "CONTRASTA_CONTACT"
DELAY_SECONDS = 1.0
"""Between two requests to one host, unless its robots.txt asks for more."""

_ROBOT = "Contrasta"
_HEED_SECONDS = 0.5
_ROBOTS_SECONDS = 24 * 3600
_LONGEST_WAIT = 60
"""A host that asks for a longer pause is left for another time."""
_LONGEST_ABSENCE = 7 * 24 * 3600
_BACK_OFF = (5.0, 30.0, 600.0)
"""The pauses after each 429 that does not say how long to wait."""


class Interrupted(Exception):
    """The visitor was told to stop."""


class DisallowedError(InputError):
    """The site's robots.txt forbids the address."""


class BusyError(InputError):
    def __init__(self, url: str, seconds: float) -> None:
        super().__init__(at(url, Words("fetch_busy", seconds=round(seconds))))
        self.seconds = seconds


@dataclass(slots=True)
class _Host:
    turn: threading.Lock = field(default_factory=threading.Lock)
    free_at: float = 0.0
    crawl_delay: float = 0.0
    robots: Protego | None = None
    robots_expire: float = 0.0


class Visitor:
    """Obeys robots.txt and Retry-After, and sends a host one request at a time, with pauses.

    Threads can share it. After `stop`, or once `stopping` is set, it raises `Interrupted`.
    """

    def __init__(self, client: httpx.Client, stopping: threading.Event | None = None) -> None:
        contact = os.environ.get(CONTACT_VARIABLE, "").strip()
        if not re.fullmatch(r"[ -~]*", contact):
            raise ContrastaError(Words("fetch_contact", variable=CONTACT_VARIABLE))
        self.client = client
        self._stopped = threading.Event()
        self._stopping = stopping or self._stopped
        agent = "; ".join(filter(None, ("compatible", _ROBOT, contact and f"+{contact}")))
        self.headers = {"User-Agent": f"Mozilla/5.0 ({agent})"}
        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._lock = threading.Lock()

    def stop(self) -> None:
        self._stopped.set()

    def go_on(self) -> None:
        if self._stopped.is_set() or self._stopping.is_set():
            raise Interrupted

    def get(self, url: str) -> Download:
        return self._follow(url, {}, obey_robots=True)

    def get_if_changed(self, url: str, known: Validators) -> Download | None:
        try:
            return self._follow(url, known.conditions, obey_robots=True)
        except StatusError as error:
            if error.status == httpx.codes.NOT_MODIFIED and known.conditions:
                return None
            raise

    def _follow(self, url: str, headers: dict[str, str], *, obey_robots: bool) -> Download:
        """A redirect may lead to another host, which has its own rules."""
        target = url
        for _ in range(MAX_REDIRECTS + 1):
            if obey_robots and not self._robots(target).can_fetch(target, _ROBOT):
                raise DisallowedError(at(target, Words("fetch_disallowed")))
            try:
                return self._request(target, headers)
            except StatusError as error:
                if not error.location:
                    raise
                target = error.location
        raise StatusError(url, httpx.Response(httpx.codes.LOOP_DETECTED))

    def _request(self, url: str, headers: dict[str, str]) -> Download:
        host = self._host(url)
        with host.turn:
            for back_off in _BACK_OFF:
                self._wait(host, url)
                pause = 0.0
                try:
                    return fetch(
                        url, client=self.client, headers=self.headers | headers, follow=False
                    )
                except StatusError as error:
                    asked = retry_after(error.headers)
                    if error.status != 429 and (error.status != 503 or asked is None):
                        raise
                    pause = back_off if asked is None else asked
                finally:
                    host.free_at = time.monotonic() + max(pause, host.crawl_delay, DELAY_SECONDS)
        raise BusyError(url, pause)

    def _wait(self, host: _Host, url: str) -> None:
        if (seconds := host.free_at - time.monotonic()) > max(_LONGEST_WAIT, host.crawl_delay):
            raise BusyError(url, seconds)
        self.go_on()
        while (seconds := host.free_at - time.monotonic()) > 0:
            self._stopped.wait(min(seconds, _HEED_SECONDS))
            self.go_on()

    def _robots(self, url: str) -> Protego:
        """As RFC 9309 has it: a file that is not there allows all, and a failing one nothing."""
        host = self._host(url)
        if host.robots is None or time.monotonic() > host.robots_expire:
            rules = ""
            try:
                download = self._follow(f"{_origin(url)}/robots.txt", {}, obey_robots=False)
            except StatusError as error:
                if error.status >= httpx.codes.INTERNAL_SERVER_ERROR:
                    raise
            else:
                with suppress(InputError), download.opened() as source:
                    rules = source.read().decode("utf-8-sig", "replace")
            host.robots_expire = time.monotonic() + _ROBOTS_SECONDS
            host.robots = Protego.parse(rules)
            host.crawl_delay = min(host.robots.crawl_delay(_ROBOT) or 0, 2 * _LONGEST_WAIT)
            host.free_at += max(host.crawl_delay - DELAY_SECONDS, 0)
        return host.robots

    def _host(self, url: str) -> _Host:
        with self._lock:
            return self._hosts[_origin(url)]


def retry_after(headers: httpx.Headers) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        seconds = float(value) if value.isdecimal() else seconds_until(value)
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_ABSENCE)


def seconds_until(http_date: str) -> float:
    return parsedate_to_datetime(http_date).timestamp() - time.time()


def _origin(url: str) -> str:
    try:
        address = httpx.URL(url)
    except (httpx.InvalidURL, ValueError) as error:
        raise InputError(at(url, Words("fetch_bad_address"))) from error
    return f"{address.scheme}://{address.netloc.decode()}"
