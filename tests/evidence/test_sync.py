"""The real client against publishers on loopback."""

import hashlib
import json
import os
import pty
import signal
import ssl
import subprocess
import sys
import threading
import time
from datetime import date
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from itertools import pairwise

import httpx
import pytest
import trustme

from contrasta.evidence import edits, listed_articles, source_pages, sources
from contrasta.readers import polite
from contrasta.readers.links import is_url
from contrasta.storage.file import connect

SHIPPED_CATALOGUE = sources.CATALOGUE


def claim(number):
    return f"El ajo cura el sarampión en {number} días"


def review(number, rating="Falso"):
    return {
        "@type": "ClaimReview",
        "claimReviewed": claim(number),
        "reviewRating": {"alternateName": rating},
    }


def page(*review_of):
    markup = json.dumps(review(*review_of))
    return f'<html><head><script type="application/ld+json">{markup}</script></head>'


def headline(number):
    return f"No, el ajo no cura el sarampión en {number} días"


def rss(*numbers, older="", day="2024-03-05"):
    items = "".join(
        f"<item><title>{headline(n)}</title><link>/{n}?utm_source=rss</link>"
        f"<pubDate>{day}</pubDate></item>"
        for n in numbers
    )
    link = older and f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="{older}"/>'
    return f'<rss version="2.0"><channel><title>La Lupa</title>{link}{items}</channel></rss>'


def sitemap(kind, dates):
    entries = (f"<{kind}><loc>{u}</loc><lastmod>{d}</lastmod></{kind}>" for u, d in dates.items())
    root = "urlset" if kind == "url" else "sitemapindex"
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{root} xmlns="{namespace}">{"".join(entries)}</{root}>'


class Publisher(dict):
    """By path: a text, a status with headers, a function of the handler, or a list of turns."""

    def __init__(self, serve, tls=None):
        self.requests = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append((self.path, self.headers, time.monotonic()))
                answer = site.get(self.path, (404, {}))
                if isinstance(answer, list):
                    answer = answer.pop(0) if len(answer) > 1 else answer[0]
                if callable(answer):
                    return answer(self)
                if isinstance(answer, tuple):
                    return self.answer(*answer)
                tag = f'"{hashlib.sha256(answer.encode()).hexdigest()}"'
                if self.headers["If-None-Match"] == tag:
                    return self.answer(304, {})
                return self.answer(200, {"ETag": tag, "Last-Modified": formatdate(0)}, answer)

            def answer(self, status, headers, body=""):
                self.send_response(status)
                for name, value in ({"Content-Length": len(body.encode())} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self.url = serve(Handler, tls)

    def publish(self, *numbers, **feed):
        self.update({f"/{n}": page(n) for n in numbers} | {"/rss": rss(*numbers, **feed)})

    def asked(self):
        """The paths that were asked for since the last call."""
        paths = [path for path, *_ in self.requests if path != "/robots.txt"]
        self.requests.clear()
        return paths


def cut(handler):
    handler.answer(200, {"Content-Length": 9999}, page(0)[:40])


@pytest.fixture
def site(serve, catalogue):
    site = Publisher(serve)
    catalogue({"La Lupa": f"{site.url}/rss"})
    return site


def rated(store):
    return {check.claim: check.rating for check in store}


def test_a_second_sync_fetches_only_what_is_new(site, facts, store):
    site.publish(2, 1)
    assert facts("sync")[::2] == (0, "La Lupa: 2 added, 0 updated, 0 unchanged\n")
    assert [(c.claim, c.veracity, c.publisher, c.url, c.date) for c in store] == [
        (claim(n), "false", "La Lupa", f"{site.url}/{n}", "2024-03-05") for n in (2, 1)
    ]
    site.asked()
    assert facts("sync")[0] == 0
    assert site.requests[-1][1]["If-Modified-Since"] == formatdate(0)
    assert site.asked() == ["/rss"]
    site.publish(3, 2)
    facts("sync")
    assert (site.asked(), len(store)) == (["/rss", "/3"], 3)


def test_https_with_redirects_and_an_untrusted_certificate(
    serve, site, facts, store, tmp_path, monkeypatch
):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    secure = Publisher(serve, tls)
    secure.update({"/rss": rss(1), "/1": (302, {"Location": "/uno"}), "/uno": page(1)})
    site["/rss"] = (301, {"Location": f"{secure.url}/rss"})
    status, _, messages = facts("sync")
    assert (status, len(store)) == (1, 0)
    assert "the server's certificate" in messages
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert facts("sync")[0] == facts("sync")[0] == 0
    assert [check.url for check in store] == [f"{secure.url}/uno"]
    assert secure.asked() == ["/rss", "/1", "/uno", "/rss"]


def test_a_page_with_no_markup_gives_its_headline(site, facts, store, monkeypatch):
    said = []
    add = type(store).add
    monkeypatch.setattr(
        type(store),
        "add",
        lambda *a, headlines: said.append(headlines) or add(*a, headlines=headlines),
    )
    site.publish(2, 1)
    site["/1"] = "<html><body><h1>Otra cosa</h1></body></html>"
    facts("sync")
    assert (rated(store), said) == ({claim(2): "Falso", headline(1): ""}, [None, True])
    assert {check.veracity for check in store} == {"false"}


def test_a_cut_connection_gives_the_headline_until_the_page_is_read(site, facts, store):
    site.publish(2, 1)
    site["/2"] = [cut, page(2)]
    status, _, messages = facts("sync")
    assert (status, rated(store)) == (0, {headline(2): "", claim(1): "Falso"})
    assert "/2: could not be downloaded" in messages and "1 pages wait" in messages
    facts("sync")
    assert rated(store) == {claim(2): "Falso", claim(1): "Falso"}


def test_a_recent_article_is_asked_for_again_and_keeps_a_persons_correction(
    site, facts, store, monkeypatch
):
    monkeypatch.setattr(source_pages, "DAY", 0)
    site.publish(4, 3, 2, 1, day=date.today())
    facts("sync")
    second = next(check for check in store if check.claim == claim(2))
    with connect(store.path, write=True) as connection:
        edits.put(connection, second.id, edits.Edit(rating="Bulo", veracity=second.veracity))
    site.update({"/1": page(1, "Engañoso"), "/2": page(2, "Engañoso"), "/3": "<html><p>Espere"})
    facts("sync")
    assert rated(store) == {
        claim(1): "Engañoso",
        claim(2): "Bulo",
        claim(3): "Falso",
        claim(4): "Falso",
    }


def test_a_sitemap_tells_of_a_changed_rating_which_data_commons_does_not_undo(
    site, catalogue, facts, store
):
    catalogue({"Data Commons": f"{site.url}/data", "La Lupa": f"{site.url}/map"})
    copy = review(1) | {"url": f"{site.url}/1"}
    site.publish(2, 1)
    site["/data"] = json.dumps([copy])
    site["/map"] = sitemap("sitemap", {f"{site.url}/posts": "2024-03-05"})
    site["/posts"] = sitemap("url", {f"{site.url}/{n}": "2024-03-05" for n in (1, 2)})
    facts("sync")
    site.asked()
    site["/1"] = page(1, "Verdadero")
    site["/map"] = site["/map"].replace("03-05", "04-01")
    site["/posts"] = site["/posts"].replace("03-05", "04-01", 1)
    assert "Data Commons: 0 added, 0 updated, 0 unchanged" in facts("sync")[2]
    assert sorted(site.asked()) == ["/1", "/data", "/map", "/posts"]
    site["/data"] += "\n"
    facts("sync")
    assert rated(store) == {claim(1): "Verdadero", claim(2): "Falso"}


def test_a_paged_feed_is_read_in_parts_and_a_gap_is_filled(site, facts, store):
    def publish(newest):
        site.publish(*range(newest, 0, -1))
        for number, top in enumerate(range(newest, 0, -2)):
            site[f"/p{number}"] = rss(top, top - 1, older=f"/p{number + 1}")
        site["/rss"] = site["/p0"]

    publish(6)
    assert "wait for the next sync" in facts("sync", "--pages", 3)[2]
    assert len(store) == 2
    publish(12)
    status, _, messages = facts("sync")
    assert (status, messages, len(store)) == (0, "La Lupa: 10 added, 0 updated, 0 unchanged\n", 12)
    articles = [path for path in site.asked() if path[1:].isdigit()]
    assert len(articles) == 12


@pytest.mark.parametrize("last", [(404, {}), rss(), rss(1)])
def test_a_wordpress_feed_is_paged_to_its_end(site, catalogue, facts, store, last):
    catalogue({"La Lupa": f"{site.url}/feed/"})
    site.publish(2, 1)
    site.update({"/feed/": rss(2), "/feed/?paged=2": rss(1), "/feed/?paged=3": last})
    assert facts("sync")[::2] == (0, "La Lupa: 2 added, 0 updated, 0 unchanged\n")
    assert site.asked()[-1] == "/feed/?paged=3"


def test_the_wordpress_api(site, facts, store):
    def posts(n):
        title = {"rendered": headline(n).replace("ó", "&#243;")}
        post = {"link": f"{site.url}/{n}", "title": title, "date": "2024-03-05T10:00"}
        return json.dumps([{"link": 7, "title": None}, post])

    api = "/wp-json/wp/v2/posts"
    site.update(
        {api: posts(2), f"{api}?page=2": posts(1), f"{api}?page=3": (400, {}), "/2": page(2)}
    )
    assert (
        facts("follow", site.url + api, "--name", "El Faro")[0] == facts("sync", "el faro")[0] == 0
    )
    assert rated(store) == {claim(2): "Falso", headline(1): ""}
    assert store.count_by("publisher") == {"El Faro": 2}


def test_it_waits_as_asked_and_says_who_it_is(site, facts, store, monkeypatch):
    monkeypatch.setattr(polite, "DELAY_SECONDS", 0.1)
    monkeypatch.setenv(polite.CONTACT_VARIABLE, "mesa@faro.example")
    site.publish(3, 2, 1)
    site["/robots.txt"] = "User-agent: contrasta\nDisallow: /1*\nCrawl-delay: 0.2\n"
    site["/2"] = (302, {"Location": "/1"})
    site["/3"] = [(429, {"Retry-After": "1"}), page(3)]
    assert "robots.txt does not allow" in facts("sync")[2]
    paths, headers, times = zip(*site.requests, strict=True)
    assert paths == ("/robots.txt", "/rss", "/3", "/3", "/2")
    pauses = [later - earlier for earlier, later in pairwise(times)]
    assert min(pauses) >= 0.2 and pauses[2] >= 1
    assert all("Contrasta; +mesa@faro.example" in sent["User-Agent"] for sent in headers)
    assert rated(store) == {claim(3): "Falso", headline(2): "", headline(1): ""}


def test_a_long_retry_after_is_heeded_by_later_syncs(site, facts, store):
    site.publish(2, 1)
    site["/1"] = (429, {"Retry-After": formatdate(time.time() + 3600, usegmt=True)})
    assert (facts("sync")[0], list(rated(store)), site.asked()) == (
        1,
        [claim(2)],
        ["/rss", "/2", "/1"],
    )
    assert "left alone until" in facts("sync")[2]
    assert site.requests == []


@pytest.mark.parametrize(
    "fault", [{"/rss": cut}, {"/rss": (500, {})}, {"/robots.txt": (500, {})}, {"/rss": "<html><p>"}]
)
def test_a_failing_source_stops_no_other(serve, site, catalogue, facts, store, check, fault):
    failing = Publisher(serve)
    failing.publish(2)
    failing.update(fault)
    site.publish(1)
    catalogue({"El Faro": f"{failing.url}/rss", "La Lupa": f"{site.url}/rss"})
    assert (facts("sync")[0], list(rated(store))) == (1, [claim(1)])
    listed = map(json.loads, facts("sources", "--format", "jsonl")[1].splitlines())
    assert [(bool(s["error"]), bool(s["succeeded"]), s["fact_checks"]) for s in listed] == [
        (True, False, 0),
        (False, True, 1),
    ]
    dates = {notice.code: notice.values.get("date") for notice in check(claim(1)).notices}
    assert dates["notice_store_newest"] == "2024-03-05"
    assert dates["notice_store_synced"] == sources.moment()[:10]


def test_a_site_whose_pages_all_fail_is_left_for_later(site, facts):
    site.publish(*range(9))
    site.update({f"/{n}": (500, {}) for n in range(9)})
    status, _, messages = facts("sync")
    assert (status, len(site.asked())) == (1, 6)
    assert "keep failing" in messages


def test_a_killed_sync_goes_on_where_it_was(site, facts, store):
    count, reached, killed = listed_articles.BATCH + 3, threading.Event(), threading.Event()
    site.publish(*range(count))
    site[f"/{count - 2}"] = [lambda _: (reached.set(), killed.wait(60)), page(count - 2)]
    site["/own"] = site["/rss"]
    facts("follow", f"{site.url}/own", "--name", "Propia")
    script = (
        "import sys, pathlib, contrasta.cli.main as cli, contrasta.readers.polite as polite;"
        "from contrasta.evidence import sources; sources.CATALOGUE = pathlib.Path(sys.argv[1]);"
        "polite.DELAY_SECONDS = 0; cli.main(['facts', 'sync', 'Propia', '--db', sys.argv[2]])"
    )
    with subprocess.Popen([sys.executable, "-c", script, sources.CATALOGUE, store.path]) as process:
        assert reached.wait(120)
        process.kill()
    killed.set()
    assert len(store) == listed_articles.BATCH
    site.asked()
    assert facts("sync", "Propia")[0] == 0
    assert (len(store), site.asked()) == (count, ["/own", *(f"/{count - n}" for n in (3, 2, 1))])


def test_ctrl_c_keeps_what_was_read(site, facts, store, monkeypatch, request):
    # A test run that a shell put in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    monkeypatch.setattr(polite, "DELAY_SECONDS", 0.05)
    site.publish(*range(40))

    def interrupt(handler):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        handler.answer(200, {}, page(2))

    site["/2"] = interrupt
    assert facts("sync")[0] == 130
    assert 3 <= len(store) == len(site.asked()) - 1 < 40


def test_following_unfollowing_and_removing(site, catalogue, facts, store):
    site.publish(1)
    site["/"] = '<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head>'
    site["/nota"] = "<html><body><p>Una noticia</p></body></html>"
    assert "names no feed" in facts("follow", f"{site.url}/nota")[2]
    assert "no such source" in facts("follow", "El Faro")[2]
    facts("sync")
    assert (facts("unfollow", "la lupa")[0], len(store)) == (0, 1)
    assert "no source is followed" in facts("sync")[2]
    assert (facts("unfollow", "La Lupa", "--remove")[0], len(store)) == (0, 0)
    assert "not followed · 0 fact-checks" in facts("sources")[1]
    assert "following La Lupa" in facts("follow", site.url)[2]
    assert (facts("sync")[0], len(store)) == (0, 1)


def test_import_fetches_the_articles_of_an_address_but_not_of_a_file(site, facts, store, tmp_path):
    site.publish(2, 1)
    (tmp_path / "a.xml").write_text(site["/rss"].replace("<link>", f"<link>{site.url}"))
    assert facts("import", tmp_path / "a.xml")[0] == 0
    assert (rated(store), site.requests) == ({headline(2): "", headline(1): ""}, [])
    facts("unfollow", "a.xml", "--remove")
    assert facts("import", f"{site.url}/1", f"{site.url}/rss")[0] == 0
    assert rated(store) == {claim(2): "Falso", claim(1): "Falso"}


def test_a_lists_rating_turns_no_correction_into_a_hoax(facts, store, tmp_path, check):
    rows = [(claim(1), ""), (claim(2), "Engañoso"), ("No, el puente no se ha hundido", "")]
    table = "".join(
        f"{words}\thttps://lupa.example/{n}\t{r}\n" for n, (words, r) in enumerate(rows)
    )
    (tmp_path / "a.tsv").write_text(f"claim\turl\trating\n{table}")
    assert "not a known rating" in facts("import", tmp_path / "a.tsv", "--rating", "Tomate")[2]
    facts("import", tmp_path / "a.tsv", "--rating", "Falso")
    assert [(c.veracity, c.framing) for c in store] == [
        ("false", "claim"),
        ("mixed", "claim"),
        ("false", "correction"),
    ]
    assert "repeats" not in [match.relation for match in check(rows[2][0]).matches]


@pytest.mark.parametrize(("answer", "count"), [("s", 1), ("", 0)])
def test_a_terminal_is_offered_a_sync_once(site, store, tmp_path, monkeypatch, answer, count):
    from contrasta.cli.filling import offer_sync

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    site.publish(1)
    offer_sync(store.path)
    keyboard, screen = pty.openpty()
    os.write(keyboard, f"{answer}\ns\n".encode())
    with open(screen) as typed, open(os.dup(screen), "w") as shown, monkeypatch.context() as patch:  # noqa: PTH123
        for name, stream in {"stdin": typed, "stdout": shown, "stderr": shown}.items():
            patch.setattr(sys, name, stream)
        offer_sync(store.path)
        offer_sync(store.path)
    os.close(keyboard)
    assert (len(store), bool(site.requests)) == (count, bool(count))


def test_the_shipped_catalogue_is_sound_and_no_test_has_it(store, monkeypatch):
    with connect(store.path) as connection:
        assert sources.known(connection) == []
        monkeypatch.setattr(sources, "CATALOGUE", SHIPPED_CATALOGUE)
        known = sources.known(connection)
    assert {sources.DATA_COMMONS, "Maldita", "Newtral"} <= {s.name for s in known if s.followed}
    assert all(is_url(s.url) and httpx.URL(s.url).scheme == "https" for s in known)


@pytest.mark.parametrize("path", ["/rss", "/data"])
def test_a_removed_file_takes_nothing_for_good_that_a_followed_source_gave(
    site, catalogue, facts, store, tmp_path, path
):
    catalogue({"Data Commons" if path == "/data" else "La Lupa": site.url + path})
    site.publish(1)
    site["/data"] = json.dumps([review(1) | {"url": f"{site.url}/1"}])
    facts("sync")
    (tmp_path / "a.csv").write_text(f"claim,url,rating\n{claim(1)},{site.url}/1,Bulo\n")
    facts("import", tmp_path / "a.csv")
    facts("unfollow", "a.csv", "--remove")
    facts("sync")
    assert rated(store) == {claim(1): "Falso"}


@pytest.mark.parametrize("action", ["import", "sync"])
@pytest.mark.parametrize(
    "sign",
    [
        '<meta property="article:published_time" content="2024-03-05">',
        '<script type="application/ld+json">{"@type": "NewsArticle"}</script>',
        "<article><time>ayer</time></article>",
    ],
)
def test_of_a_sitemaps_pages_only_articles_give_a_headline(site, facts, store, action, sign):
    site["/rss"] = sitemap("url", {f"{site.url}/{name}": "" for name in ("1", "tema")})
    site["/1"] = f"<html><body>{sign}<h1>{headline(1)}</h1></body></html>"
    site["/tema"] = f"<html><h1>Vacunas</h1>{'<article><time>ayer</time></article>' * 2}</html>"
    status, _, messages = facts(action, f"{site.url}/rss")
    assert (status, list(rated(store))) == (0, [headline(1)])
    assert "/tema: no article" in messages


def test_an_imported_article_gives_its_headline_until_it_has_markup(site, facts, store):
    site["/1"] = (
        '<html><meta property="og:site_name" content="El Faro">'
        f"<article><h1>{headline(1)}</h1><time>ayer</time></article></html>"
    )
    site["/espera"] = "<html><title>Un momento, por favor</title></html>"
    assert "only its headline" in facts("import", f"{site.url}/1")[2]
    assert facts("import", f"{site.url}/espera")[0] == 1
    assert [(check.claim, check.publisher) for check in store] == [(headline(1), "El Faro")]
    site["/1"] = page(1)
    facts("import", f"{site.url}/1")
    assert rated(store) == {claim(1): "Falso"}


def test_a_comma_too_many_costs_no_review(site, facts, store):
    site["/1"] = page(1, "Falso, ]").replace('"}}', '",},\n}')
    facts("import", f"{site.url}/1")
    assert rated(store) == {claim(1): "Falso, ]"}


@pytest.mark.parametrize(("path", "feed"), [("/", "/feed/"), ("/bulos/", "/bulos/feed/")])
def test_a_page_is_followed_by_its_own_feed_and_not_by_comments(site, facts, path, feed):
    titles = {"/comments/feed/": "", "/bulos/c/": "Comentarios", "/feed/": "", "/bulos/feed/": ""}
    site[path] = "<html><head>" + "".join(
        f'<link type="application/rss+xml" title="{title}" href="{link}">'
        for link, title in titles.items()
    )
    assert f"({site.url}{feed})" in facts("follow", site.url + path)[2]
