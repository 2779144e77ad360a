"""Google Fact Check Tools `claims:search`. It sends passages of the article to Google."""

import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx

from contrasta.document import Document, FactCheck, Message, Ruling
from contrasta.errors import ContrastaError
from contrasta.evidence.claim_review import reviews_in
from contrasta.matching.headlines import interpret

ENDPOINT = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
KEY_VARIABLE = "GOOGLE_FACT_CHECK_API_KEY"

MAX_SPANS = 60
"""Spans of one article that are sent on their own, from its top."""
_QUERY_WORDS = 32
_PAGE_SIZE, _MAX_PAGES = 20, 3
_PARALLEL_QUERIES = 4
_TIMEOUT = 10.0
_BACK_OFF = (1.0, 2.0, 4.0)
_LONGEST_WAIT = 30
_CACHE_SECONDS, _CACHE_SIZE = 600, 5000
_REST_SECONDS = 60
"""How long a failure stands, so that a batch does not wait for it at every article."""


class _ServiceError(Exception):
    """Carries a notice, and never the service's or the client's words, which may quote the key."""

    def __init__(self, notice: Message) -> None:
        self.notice = notice


class GoogleSearch:
    """A client that threads can share. Its cache is in memory, and nothing joins the store."""

    def __init__(self, key: str, endpoint: str = ENDPOINT) -> None:
        if not re.fullmatch(r"[!-~]+", key):
            raise ContrastaError(
                f"searching Google needs a Fact Check Tools API key, with no spaces or accents, "
                f"in the environment variable {KEY_VARIABLE}"
            )
        # In a header, since URLs end up in logs.
        self._client = httpx.Client(headers={"X-Goog-Api-Key": key}, timeout=_TIMEOUT)
        self._endpoint = endpoint
        self._lock = threading.Lock()
        self._cache: dict[str, tuple[float, list[FactCheck]]] = {}
        self._failure: tuple[float, Message] | None = None

    @classmethod
    def from_environment(cls) -> "GoogleSearch":
        return cls(os.environ.get(KEY_VARIABLE, "").strip())

    def search_document(self, document: Document) -> tuple[list[FactCheck], Message]:
        """Each span, then a part's spans joined where results are missing or conflict.

        The notice says how it went. What was found before a failure is kept.
        """
        by_part = defaultdict(list)
        for span in document.spans:
            by_part[span.part].append(span.of(document.text))
        found: dict[str, list[FactCheck]] = {}
        try:
            self._search_all([span.of(document.text) for span in document.spans[:MAX_SPANS]], found)
            joined = [
                " ".join(spans)
                for spans in by_part.values()
                if not all(_settles(found.get(span, [])) for span in spans)
            ]
            self._search_all(joined if by_part else [document.text], found)
            code = "notice_google_partly" if len(document.spans) > MAX_SPANS else "notice_google"
            notice = Message(code, {"count": len(found)})
        except _ServiceError as error:
            notice = error.notice
        return list(dict.fromkeys(item for items in found.values() for item in items)), notice

    def _search_all(self, queries: Sequence[str], found: dict[str, list[FactCheck]]) -> None:
        distinct = list(dict.fromkeys(queries))
        with ThreadPoolExecutor(_PARALLEL_QUERIES) as pool:
            found.update(zip(distinct, pool.map(self._search, distinct), strict=True))

    def _search(self, text: str) -> list[FactCheck]:
        query = " ".join(text.split()[:_QUERY_WORDS])
        with self._lock:
            while self._cache and self._is_stale(oldest := next(iter(self._cache))):
                del self._cache[oldest]
            if query in self._cache:
                return self._cache[query][1]
            if self._failure and time.monotonic() < self._failure[0]:
                raise _ServiceError(self._failure[1])
        try:
            fact_checks = self._pages(query)
        except _ServiceError as error:
            self._failure = (time.monotonic() + _REST_SECONDS, error.notice)
            raise
        with self._lock:
            self._cache.setdefault(query, (time.monotonic() + _CACHE_SECONDS, fact_checks))
        return fact_checks

    def _is_stale(self, query: str) -> bool:
        return self._cache[query][0] <= time.monotonic() or len(self._cache) > _CACHE_SIZE

    def _pages(self, query: str) -> list[FactCheck]:
        # No languageCode: it would hide the many Spanish reviews that are tagged as English.
        parameters = {"query": query, "pageSize": str(_PAGE_SIZE)}
        fact_checks: list[FactCheck] = []
        for _ in range(_MAX_PAGES):
            page = self._get(parameters)
            fact_checks += interpret(e for e in reviews_in(page) if isinstance(e, FactCheck))
            if not page.get("nextPageToken"):
                break
            parameters["pageToken"] = str(page["nextPageToken"])
        return fact_checks

    def _get(self, parameters: dict[str, str]) -> dict[str, Any]:
        try:
            response = self._client.get(self._endpoint, params=parameters)
            for wait in _BACK_OFF:
                if not (response.status_code == 429 or response.is_server_error):
                    break
                asked = response.headers.get("Retry-After", "")
                time.sleep(min(float(asked), _LONGEST_WAIT) if asked.isdecimal() else wait)
                response = self._client.get(self._endpoint, params=parameters)
            page = response.json() if response.is_success else None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise _failed(type(error).__name__) from None
        if isinstance(page, dict):
            return page
        # A key that is not valid gets a 400; one that may not use this API gets a 403.
        if response.status_code in (401, 403) or re.search("API.KEY", response.text, re.IGNORECASE):
            raise _ServiceError(Message("notice_google_bad_key", {"variable": KEY_VARIABLE}))
        raise _failed(f"HTTP {response.status_code}")


def _failed(cause: str) -> _ServiceError:
    return _ServiceError(Message("notice_google_failed", {"cause": cause}))


def _settles(fact_checks: Sequence[FactCheck]) -> bool:
    return len({fact_check.veracity for fact_check in fact_checks} - {Ruling.UNRATED}) == 1
