"""Google Fact Check Tools `claims:search`. It sends passages of the article to Google."""

import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import httpx

from contrasta.document import Document, FactCheck, Message, Ruling
from contrasta.errors import ContrastaError
from contrasta.evidence.claim_review import reviews_in
from contrasta.evidence.google_queries import claim_queries
from contrasta.matching.headlines import interpret
from contrasta.messages import Words
from contrasta.readers.polite import retry_after, seconds_until

ENDPOINT = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
KEY_VARIABLE = "GOOGLE_FACT_CHECK_API_KEY"

QUERIES_VARIABLE = "CONTRASTA_GOOGLE_QUERIES"

MAX_QUERIES = 10
"""Requests for one article, further pages of results included."""
MAX_SPANS = 60
"""For the paper's pipeline: spans of one article that are sent on their own, from its top."""
REQUESTS_A_SECOND = 4.0
_QUERY_WORDS = 32
_PAGE_SIZE, _MAX_PAGES = 20, 3
_PARALLEL_QUERIES = 4
_TIMEOUT = 10.0
_BACK_OFF = (1.0, 2.0, 4.0)
_LONGEST_WAIT = 30
_CACHE_SECONDS, _CACHE_SIZE = 600, 5000
"""An answer is kept as long as its headers allow, and never longer than this."""
_REST_SECONDS = 60
"""How long a failure stands, so that a batch does not wait for it at every article."""


class _ServiceError(Exception):
    """Carries a notice, and never the service's or the client's words, which may quote the key."""

    def __init__(self, notice: Message) -> None:
        self.notice = notice


class GoogleSearch:
    """A client that threads can share. Its cache is in memory, and nothing joins the store.

    It asks by claim or, as the paper's pipeline does, `by_span`.
    """

    def __init__(
        self,
        key: str,
        endpoint: str = ENDPOINT,
        *,
        by_span: bool = False,
        most_queries: int = MAX_QUERIES,
    ) -> None:
        if not re.fullmatch(r"[!-~]+", key):
            raise ContrastaError(Words("google_no_key", variable=KEY_VARIABLE))
        # In a header, since URLs end up in logs.
        client = partial(httpx.Client, headers={"X-Goog-Api-Key": key}, timeout=_TIMEOUT)
        # Forks that shared a connection would take one another's answers.
        self._client_in = cache(lambda process: client())
        self._endpoint = endpoint
        self._by_span, self._most_queries = by_span, most_queries
        self._lock = threading.Lock()
        self._next_turn = 0.0
        self._cache: dict[tuple[str, int], tuple[float, list[FactCheck]]] = {}
        self._failure: tuple[float, Message] | None = None

    @classmethod
    def from_environment(cls, *, by_span: bool = False) -> "GoogleSearch":
        most = os.environ.get(QUERIES_VARIABLE, "").strip() or str(MAX_QUERIES)
        if not re.fullmatch(r"[1-9][0-9]{0,2}", most):
            raise ContrastaError(Words("google_queries", variable=QUERIES_VARIABLE))
        return cls(
            os.environ.get(KEY_VARIABLE, "").strip(), by_span=by_span, most_queries=int(most)
        )

    def search_document(self, document: Document) -> tuple[list[FactCheck], Message]:
        """The notice says how it went. What was found before a failure is kept."""
        found: dict[str, list[FactCheck]] = {}
        try:
            is_whole = (self._search_spans if self._by_span else self._search_claims)(
                document, found
            )
            code = "notice_google" if is_whole else "notice_google_partly"
            notice = Message(code, {"count": len(found)})
        except _ServiceError as error:
            notice = error.notice
        return list(dict.fromkeys(item for items in found.values() for item in items)), notice

    def _search_claims(self, document: Document, found: dict[str, list[FactCheck]]) -> bool:
        queries = claim_queries(document)
        asked = queries[: self._most_queries]
        self._search_all(asked, found, min(_MAX_PAGES, self._most_queries // max(len(asked), 1)))
        return asked == queries

    def _search_spans(self, document: Document, found: dict[str, list[FactCheck]]) -> bool:
        """Each span, then a part's spans joined where results are missing or conflict."""
        by_part = defaultdict(list)
        for span in document.spans:
            by_part[span.part].append(span.of(document.text))
        self._search_all([span.of(document.text) for span in document.spans[:MAX_SPANS]], found)
        joined = [
            " ".join(spans)
            for spans in by_part.values()
            if not all(_settles(found.get(span, [])) for span in spans)
        ]
        self._search_all(joined if by_part else [document.text], found)
        return len(document.spans) <= MAX_SPANS

    def _search_all(
        self, queries: Sequence[str], found: dict[str, list[FactCheck]], pages: int = _MAX_PAGES
    ) -> None:
        distinct = list(dict.fromkeys(queries))
        with ThreadPoolExecutor(_PARALLEL_QUERIES) as pool:
            results = pool.map(partial(self._search, pages=pages), distinct)
            found.update(zip(distinct, results, strict=True))

    def _search(self, text: str, pages: int) -> list[FactCheck]:
        key = (" ".join(text.split()[:_QUERY_WORDS]), pages)
        with self._lock:
            now = time.monotonic()
            self._cache = {asked: kept for asked, kept in self._cache.items() if kept[0] > now}
            if key in self._cache:
                return self._cache[key][1]
            if self._failure and now < self._failure[0]:
                raise _ServiceError(self._failure[1])
        try:
            fact_checks, seconds = self._pages(*key)
        except _ServiceError as error:
            self._failure = (time.monotonic() + _REST_SECONDS, error.notice)
            raise
        with self._lock:
            if seconds > 0 and len(self._cache) < _CACHE_SIZE:
                self._cache[key] = (now + seconds, fact_checks)
        return fact_checks

    def _pages(self, query: str, most: int) -> tuple[list[FactCheck], float]:
        """The results, and the seconds for which they may be kept."""
        # No languageCode: it would hide the many Spanish reviews that are tagged as English.
        parameters = {"query": query, "pageSize": str(_PAGE_SIZE)}
        fact_checks: list[FactCheck] = []
        seconds: float = _CACHE_SECONDS
        for _ in range(most):
            page, headers = self._get(parameters)
            seconds = min(seconds, _lifetime(headers))
            fact_checks += interpret(e for e in reviews_in(page) if isinstance(e, FactCheck))
            if not page.get("nextPageToken"):
                break
            parameters["pageToken"] = str(page["nextPageToken"])
        return fact_checks, seconds

    def _send(self, parameters: dict[str, str]) -> httpx.Response:
        with self._lock:
            wait = max(self._next_turn - time.monotonic(), 0)
            self._next_turn = time.monotonic() + wait + 1 / REQUESTS_A_SECOND
        if wait:
            time.sleep(wait)
        return self._client_in(os.getpid()).get(self._endpoint, params=parameters)

    def _get(self, parameters: dict[str, str]) -> tuple[dict[str, Any], httpx.Headers]:
        try:
            response = self._send(parameters)
            for wait in _BACK_OFF:
                if not (response.status_code == 429 or response.is_server_error):
                    break
                asked = retry_after(response.headers)
                if asked and asked > _LONGEST_WAIT:
                    break
                time.sleep(wait if asked is None else asked)
                response = self._send(parameters)
            page = response.json() if response.is_success else None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise _failed(type(error).__name__) from None
        if isinstance(page, dict):
            return page, response.headers
        # A key that is not valid gets a 400; one that may not use this API gets a 403.
        if response.status_code in (401, 403) or re.search("API.KEY", response.text, re.IGNORECASE):
            raise _ServiceError(Message("notice_google_bad_key", {"variable": KEY_VARIABLE}))
        raise _failed(f"HTTP {response.status_code}")


def _lifetime(headers: httpx.Headers) -> float:
    """The seconds for which an answer stays fresh. One that does not say is not kept."""
    control = headers.get("Cache-Control", "").lower()
    try:
        if "no-store" in control or "no-cache" in control:
            return 0
        if most := re.search(r'(?<![\w-])max-age="?(\d+)', control):
            return int(most[1]) - int(headers.get("Age", 0))
        return seconds_until(headers.get("Expires", ""))
    except (ValueError, OverflowError):
        return 0


def _failed(cause: str) -> _ServiceError:
    return _ServiceError(Message("notice_google_failed", {"cause": cause}))


def _settles(fact_checks: Sequence[FactCheck]) -> bool:
    return len({fact_check.veracity for fact_check in fact_checks} - {Ruling.UNRATED}) == 1
