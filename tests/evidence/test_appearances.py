from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta.document import Article, FactCheck, Ruling
from contrasta.readers.link_keys import link_key

LINK = "https://faro.example/2026/puente-caído.html"
REVIEW = FactCheck(
    "Un vídeo muestra el hundimiento del puente de Valdecierzo",
    "https://lupa.example/puente",
    rating="Falso",
    veracity=Ruling.FALSE,
    appearances=(LINK, "https://faro.example/", "https://x.com/faro", "http://lupa.example/puente"),
)


@pytest.mark.parametrize(
    "links",
    [
        f"""{LINK} HTTP://WWW.Faro.example:80/2026/puente-ca%C3%ADdo.html#foto
        faro.example/2026/puente-caído.html/?utm_source=a&amp;fbclid=b {LINK}?outputType=amp
        https://amp.faro.example/2026/puente-caído.amp.html {LINK}/amp/ {LINK}?amp {LINK}?m=1
        https://www.google.com/amp/s/faro.example/amp/2026/puente-caído.html
        https://faro-example.cdn.ampproject.org/c/s/faro.example/2026/puente-caído_amp.html?usqp=x
        https://l.facebook.com/l.php?u={LINK}&h=1 https://web.archive.org/web/20260101/{LINK}""",
        f"{LINK} {LINK}\u200e {LINK}?int=portada {LINK}?ref=7 https://l.instagram.com/?u={LINK} "
        f"https://eur01.safelinks.protection.outlook.com/?url={LINK}&data=5",
        "https://threads.net/@faro/post/aB1 https://www.threads.com/@faro/post/aB1?xmt=x",
        "https://faro.example/?p=1&s=2 https://faro.example?s=2&p=1&gclid=x",
        "https://twitter.com/faro/status/12?s=20&t=a https://mobile.x.com/i/status/12/photo/1",
        "https://youtu.be/aB_1?si=x https://m.youtube.com/watch?t=3&v=aB_1 youtube.com/shorts/aB_1",
        "facebook.com/faro/posts/12345/ https://m.facebook.com/story.php?story_fbid=12345&id=67890",
        "https://t.me/faro/7 https://t.me/s/faro/7?single",
    ],
    ids=range(8),
)
def test_spellings_of_one_link(links):
    (key,) = set(map(link_key, links.split()))
    assert key


def test_other_pages_stay_apart():
    links = """faro.example/a faro.example/A faro.example/a?id=1 faro.example/a?id=2 otro.example/a
        faro.example/campo faro.example/c faro.example/#/a faro.example/#/b blog.faro.example/a
        faro.example/ver.php?ref=1 faro.example/ver.php?ref=2 faro.example/?cid=1
        youtu.be/a1 youtu.be/A1 t.me/faro/7 t.me/otro/7 x.com/faro/status/1 x.com/faro/status/2"""
    assert len(set(map(link_key, links.split())) - {""}) == len(links.split())


def test_a_home_page_or_an_account_has_no_key():
    links = """https://faro.example https://www.faro.example/es/?utm_source=a faro.example/index.php
        faro.example/amp x.com/faro twitter.com/faro/media facebook.com/profile.php?id=123456
        facebook.com/groups/123456 facebook.com/faro/videos/ instagram.com/faro/reels t.me/s/faro
        tiktok.com/@faro youtube.com/channel/UC1 youtube.com/@faro/videos red.example/@faro
        https://web.archive.org/web/2026/https://faro.example/ https://[ https://"""
    assert [link for link in links.split() if link_key(link)] == []


@given(st.text("htps:/.[]@#?&=%amé\ud800 1", max_size=30))
def test_any_text_has_a_key_or_none(text):
    assert isinstance(link_key(text), str)


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        (LINK, "repeats"),
        (f"Mirad esto ({LINK}?utm_source=bulo). Pasadlo a todos.", "repeats"),
        (f"¿Por qué no sale en la tele? Nos lo ocultan.\n{LINK}😱", "repeats"),
        (f"Hola, buenas tardes. ¿Esto es verdad? {LINK}", "about"),
        (f"{LINK} ??", "about"),
        (f"Me ha llegado esto y no sé si es cierto {LINK}", "about"),
        (f"{LINK}\nEsto es un bulo, no lo compartáis.", "about"),
        (f"{LINK} y aquí {REVIEW.url}", "about"),
        (f"https://faro.example https://x.com/faro {REVIEW.url}", None),
    ],
)
def test_what_a_message_does_with_a_link(store, check, text, relation):
    store.add([REVIEW])
    report = check(text)
    found = [(m.relation, link_key(m.of(report.text))) for m in report.matches]
    assert found == [(relation, link_key(LINK))] * bool(relation)
    if text == LINK:
        assert report.verdict.label == "likely_fake"


def test_the_page_at_the_link_repeats_the_claim(store, check):
    store.add([REVIEW])
    report = check(Article("Los vecinos lo vieron todo.", "Así fue la noche", url=LINK))
    assert [(m.relation, m.of(report.text)) for m in report.matches] == [
        ("repeats", "Así fue la noche")
    ]


def test_a_link_behind_the_words_repeats_the_claim(store, check):
    store.add([REVIEW])
    report = check(Article("Mirad esto.", extra={"hidden_links": f"https://t.me/faro {LINK}"}))
    assert [match.relation for match in report.matches] == ["repeats"]


def test_the_index_follows_every_write(store, check, put):
    other = "https://otro.example/puente"
    store.add([replace(REVIEW, appearances=())])
    assert not check(LINK).matches
    store.add([REVIEW])
    assert check(LINK).matches
    (stored,) = put(store, replace(next(iter(store)), appearances=(other,)))
    assert (check(LINK).matches, check(other).matches[0].fact_check) == ((), stored)


@pytest.mark.parametrize("link", [f"{LINK}?fbclid=1", f"{REVIEW.url}/?utm_source=a"])
def test_a_search_for_a_link_finds_its_fact_check(store, facts, link):
    store.add([REVIEW])
    assert f"1.00  {REVIEW.claim}" in facts("search", link)[1]
    assert facts("search", link, "--veracity", "true")[1] == ""


def test_a_table_gives_numbered_appearances_and_those_with_no_scheme(store, facts, tmp_path):
    columns = "claim,url,itemReviewed.appearance.0.url,itemReviewed.appearance[1].url,Aparición 3"
    row = f"{REVIEW.claim},{REVIEW.url},{LINK},www.faro.example/b,https://faro.example/c"
    (tmp_path / "a.csv").write_text(f"{columns}\n{row}\n")
    facts("import", tmp_path / "a.csv")
    (stored,) = store
    assert stored.appearances == (LINK, "https://www.faro.example/b", "https://faro.example/c")
