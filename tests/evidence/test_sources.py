import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from contrasta.document import FactCheck, Ruling
from contrasta.errors import InputError
from contrasta.evidence.claim_review import reviews_in
from contrasta.evidence.importing import read_fact_checks
from contrasta.evidence.records import Skipped
from contrasta.readers.source import open_source

URL = "https://lupa.example/ajo?a=1&copy=2"
GARLIC = FactCheck(
    "El ajo cura el sarampión", URL, "La Lupa", "Falso", Ruling.FALSE, "", "2024-03-05"
)
REVIEW = {
    "@context": "https://schema.org",
    "@type": "ClaimReview",
    "url": URL,
    "claimReviewed": GARLIC.claim,
    "datePublished": "2024-03-05T10:00:00+01:00",
    "author": {"@type": "Organization", "name": "La Lupa"},
    "reviewRating": {"@type": "Rating", "alternateName": "Falso", "ratingValue": 1},
}
GOOGLE = {
    "text": GARLIC.claim,
    "claimReview": [
        {
            "publisher": {"name": "La Lupa"},
            "url": URL,
            "reviewDate": "2024-03-05T00:00:00Z",
            "textualRating": "Falso",
            "languageCode": "en",
        }
    ],
}
BY_REFERENCE = [
    {"@type": "Organization", "@id": "#lupa", "name": "La Lupa"},
    REVIEW | {"author": {"@type": "Person", "name": "Inés Olmo"}, "publisher": {"@id": "#lupa"}},
]
PAGE = f"""<!doctype html><link rel="canonical" href="{URL.replace("&", "&amp;")}">
<script type="application/ld+json">{{"@type": "NewsArticle"}}</script>
<script type="application/ld+json">//<![CDATA[
{json.dumps(REVIEW | {"url": None, "claimReviewed": "El ajo cura el sarampi&oacute;n"})}
//]]></script>"""
MICRODATA = f"""<html><div itemscope itemtype="https://schema.org/ClaimReview">
<a itemprop="url" href="{URL.replace("&", "&amp;")}">Leer</a>
<time itemprop="datePublished" datetime="2024-03-05">Ayer</time>
<p itemprop="author" itemscope itemtype="https://schema.org/Person"><b itemprop="name">Inés</b></p>
<p itemprop="author" itemscope itemtype="https://schema.org/Organization">La Lupa</p>
<q itemprop="claimReviewed">El ajo <b>cura</b> el sarampión</q>
<p itemprop="reviewRating" itemscope><meta itemprop="alternateName" content="Falso"></p></div>"""
FLAT = {
    "@type": "ClaimReview",
    "claimReviewed": GARLIC.claim,
    "url": URL,
    "datePublished": "2024-03-05",
    "itemReviewed.author.name": "Una red",
    "author.name": "La Lupa",
    "reviewRating.ratingValue": "5",
    "reviewRating.alternateName": "Falso",
}
CLAIM = {"@type": "Claim", "@id": "#ajo", "text": GARLIC.claim}
TABLE = f"Afirmación;Enlace;Calificación;Medio;Fecha\r\n{GARLIC.claim};{URL};Falso;La Lupa;5/3/2024"


def read(content, name="file"):
    if not isinstance(content, bytes):
        content = (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()
    with open_source(io.BytesIO(content), name) as source:
        return list(read_fact_checks(source))


@pytest.mark.parametrize(
    "content",
    [
        REVIEW,
        [REVIEW],
        {"@graph": BY_REFERENCE},
        {"@type": "DataFeed", "dataFeedElement": [{"@type": "DataFeedItem", "item": [REVIEW]}]},
        {"dataFeedElement": [{"item": REVIEW, "notes": "x" * 2**20}]},
        REVIEW | {"claimReviewed": [{"@value": GARLIC.claim}], "@type": ["Review", "ClaimReview"]},
        PAGE,
        {"claims": [GOOGLE], "nextPageToken": "x"},
        GOOGLE,
        TABLE.encode("windows-1252"),
        MICRODATA,
        [FLAT],
        f"{','.join(FLAT)}\n{','.join(FLAT.values())}",
        REVIEW | {"claimReviewed": CLAIM},
        REVIEW | {"claimReviewed": None, "itemReviewed": CLAIM},
        {"@graph": [REVIEW | {"claimReviewed": {"@id": "#ajo"}}, CLAIM]},
    ],
    ids=range(16),
)
def test_every_source_gives_the_same_fact_check(content):
    assert read(content) == [GARLIC]


@pytest.mark.parametrize(
    ("rating", "shown", "ruling"),
    [
        ({"ratingValue": "1", "bestRating": "5"}, "1/5", "false"),
        ({"ratingValue": 3, "worstRating": 1, "bestRating": 5}, "3/5", "mixed"),
        ({"ratingValue": 5, "worstRating": 5, "bestRating": 1}, "5", "false"),
        ({"ratingValue": 5, "bestRating": 5, "alternateName": "Falso"}, "Falso", "false"),
        ({"ratingValue": 1, "bestRating": 5, "name": "Inchequeable"}, "Inchequeable", "unrated"),
        ({"ratingValue": -1, "worstRating": -1, "bestRating": -1}, "", "unrated"),
        ({"ratingValue": 1}, "1", "unrated"),
        ({"ratingValue": 9, "worstRating": 0, "bestRating": 10, "name": "Ojo"}, "Ojo", "unrated"),
        ({"ratingValue": 6, "bestRating": 6, "name": "Ни"}, "Ни", "unrated"),
        ({"ratingValue": 1, "bestRating": 5, "name": "Tres tomates"}, "Tres tomates", "unrated"),
        ({"ratingValue": 6, "worstRating": 0, "bestRating": 10, "name": "False"}, "False", "false"),
        ({"ratingValue": 1, "bestRating": 5, "name": "★"}, "★", "false"),
    ],
)
def test_numeric_ratings(rating, shown, ruling):
    (fact_check,) = read(REVIEW | {"reviewRating": rating})
    assert (fact_check.rating, fact_check.veracity) == (shown, ruling)


def test_in_a_list_of_headlines_only_a_denial_is_a_ruling(store):
    titles = ["No, el ajo no cura el sarampión", "El ajo cura el sarampión", "5 bulos sobre el ajo"]
    rows = {n: {"titulo": t, "link": f"u{n}", "date": "10/12/2021"} for n, t in enumerate(titles)}
    assert {check.veracity for check in read(rows)} == {"unrated"}
    store.add(read(rows))
    assert [(check.claim, check.veracity, check.date) for check in store] == [
        (title, ruling, "2021-12-10")
        for title, ruling in zip(titles, ["false", "unrated", "unrated"], strict=True)
    ]


FIRST, SECOND = "https://red.example/1,2", "https://archivo.example/https://red.example/3"
LICENCE = "https://creativecommons.org/licenses/by/4.0/"
ROW = {"claim": GARLIC.claim, "url": URL, "licencia": LICENCE}


@pytest.mark.parametrize(
    "content",
    [
        REVIEW
        | {
            "sdLicense": {"@type": "CreativeWork", "url": LICENCE},
            "itemReviewed": {
                "appearance": [{"@id": "#b", "url": SECOND}, FIRST, {"name": "Radio"}, "Radio"],
                "firstAppearance": {"url": FIRST},
            },
        },
        ROW | {"appearance": [{"url": FIRST}, {"url": SECOND}]},
        ROW | {"appearances": [FIRST, SECOND]},
        ROW | {"firstAppearance": FIRST, "appearance": SECOND},
        f'claim,url,sdLicense,apariciones\nEl ajo cura,{URL},{LICENCE},"{FIRST}, {SECOND}"',
    ],
    ids=range(5),
)
def test_the_licence_and_the_appearances_are_read(content):
    (fact_check,) = read(content)
    assert (fact_check.licence, fact_check.appearances) == (LICENCE, (FIRST, SECOND))


@pytest.mark.parametrize(
    ("content", "language"),
    [(ROW | {"idioma": "GL-es"}, "gl"), (ROW, "es"), (REVIEW | {"inLanguage": "en"}, "es")],
)
def test_a_table_may_state_the_language_and_otherwise_the_words_tell(store, content, language):
    store.add(read(content))
    assert store.count_by("language") == {language: 1}


def test_a_title_does_not_stand_in_for_an_empty_claim():
    (entry,) = read("claim,title,url,rating\n,La foto es de 2019,u,Falso", "t.csv")
    assert entry == Skipped("t.csv, line 2: the review u has no claim")


@pytest.mark.parametrize("content", ["{}", '{"claims": []}\n'])
def test_a_google_response_without_results_is_empty(content):
    assert read(content) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><p>Una noticia</p>", "no ClaimReview"),
        ({"@type": "NewsArticle", "name": "Una noticia"}, "no ClaimReview"),
        ("claim,rating\nEl ajo cura,Falso", "no column is named 'url'"),
        ('{"dataFeedElement": [' + "{},".ljust(2**8) * 2**13, "cut short"),
        ('{"dataFeedElement": ' + "[" * 2**20, "limit of 256 levels"),
    ],
    ids=range(5),
)
def test_a_file_without_fact_checks_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_claim_is_cleaned_of_what_cannot_be_stored():
    (entry,) = read(REVIEW | {"claimReviewed": "El\xa0ajo\ud800cura\x00&#" + "9" * 5000 + ";"})
    assert entry.claim.startswith("El ajo cura &#999")


@pytest.mark.parametrize("broken", [rb"\ud83d", rb"\uDE00", b"\xed\xa0\xbd"])
@pytest.mark.parametrize("shift", range(0, 24, 3))
def test_a_broken_character_in_a_large_feed_costs_no_record(broken, shift):
    def feed(padding):
        first = {
            "notes": "x" * padding,
            "item": REVIEW | {"claimReviewed": "Sal😀 \\ud800 ~ y luz"},
        }
        return json.dumps({"dataFeedElement": [first, {"item": REVIEW}]}).encode()

    # The escapes lie across the end of one of the parser's chunks.
    padding = 2**20 - feed(0).index(b"~") + shift
    first, second = read(feed(padding).replace(b"~", broken))
    assert first.claim.replace("\ufffd", "").split() == ["Sal😀", "\\ud800", "y", "luz"]
    assert second == GARLIC


def test_a_flattened_scale_is_read():
    (entry,) = read("claim,url,reviewRating.ratingValue,reviewRating.bestRating\nEl ajo,u,1,5")
    assert (entry.rating, entry.veracity) == ("1/5", "false")


@pytest.mark.parametrize(
    ("column", "cell", "told"),
    [("Calificación final", "Tres tomates", 1), ("Nota", "Engañoso", 1), ("Tema", "Salud", 0)],
)
def test_a_column_like_a_rating_that_was_not_read_is_named_once(column, cell, told):
    notes, table = [], f"claim,url,{column}\nEl ajo cura,u,{cell}\nLa sal cura,v,{cell}"
    with open_source(io.BytesIO(table.encode()), "t.csv", on_skip=notes.append) as source:
        assert len(list(read_fact_checks(source))) == 2
    assert [column in note for note in notes] == [True] * told


KEYS = st.sampled_from([*REVIEW, *GOOGLE, "@id", "@value", "name", "ratingValue", "bestRating"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=4) | st.just("ClaimReview"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.dictionaries(KEYS, JSON))
def test_a_review_with_values_of_any_shape_is_read_or_skipped(damage):
    entries = list(reviews_in(REVIEW | damage))
    assert entries
    assert all(isinstance(entry, Skipped) or (entry.claim and entry.url) for entry in entries)
