"""The desk's narratives: how they are kept, put right and rated, and the replies that follow."""

import random
from dataclasses import replace

import pytest

from contrasta import find_narratives
from contrasta.desk import items, pictures, rematching, replies
from contrasta.desk.editing import Edit
from contrasta.desk.narratives import covering, curating, members, overview, settling
from contrasta.desk.narratives.organiser import Organiser
from contrasta.desk.narratives.overview import Browsing, Period
from contrasta.desk.refusal import Refusal
from contrasta.document import Article, FactCheck, Framing, Relation, Ruling
from contrasta.narratives.narrative import Side

TOLL = "El Ayuntamiento cobrará un peaje de 5 euros por cruzar el puente de Torrealba."
RETOLD = "Van a cobrar 5 euros de peaje por cruzar el puente de Torrealba, qué vergüenza"
ASKED = "¿Es verdad que cobrarán un peaje de 5 euros en el puente de Torrealba?"
DENIED = "No, el Ayuntamiento no cobrará un peaje por cruzar el puente de Torrealba"
WATER = "El agua del grifo de Valdemora está contaminada con plomo."
SCHOOLS = "Los colegios de Villasoto cerrarán todo el mes de mayo por una plaga."
GREETING = "Buenos días a todos, espero que estéis bien."
LINK = "https://faro.example/peaje"


@pytest.fixture
def add(desk):
    return lambda text, day="", source="": desk.add(Article(text, date=day), source)


@pytest.fixture
def listed(desk, settle):
    def find(**browsing):
        settle()
        with desk.database.reading() as db:
            return overview.find(db, Browsing(**browsing)).narratives

    return find


@pytest.fixture
def home(desk, settle):
    def narrative_of(item):
        settle()
        with desk.database.reading() as db:
            return members.of_item(db, item).id

    return narrative_of


@pytest.fixture
def change(desk):
    def run(action, *arguments, **options):
        with desk.database.writing() as db:
            return action(db, *arguments, **options)

    return run


@pytest.fixture
def rate(desk):
    return lambda narrative, rating="false", claim="", version=None, **rest: covering.rate(
        desk, narrative, "Ana", version, rating, claim, **rest
    )


@pytest.fixture
def kinds(desk, settle):
    def read(*ids):
        settle()
        with desk.database.reading() as db:
            stored = dict(map(tuple, db.execute("SELECT id, kind FROM desk_items")))
            assert all(stored[id] == items.kind_of(items.load(db, id).corrected) for id in ids)
        return [stored[id] for id in ids]

    return read


@pytest.mark.parametrize("seed", range(2))
def test_the_desk_ends_with_the_narratives_of_one_pass(desk, add, load, listed, seed):
    rng = random.Random(seed)
    up, down = (f"El paro {verb} en Valdemora durante marzo." for verb in ("subió", "bajó"))
    texts = [TOLL, RETOLD, ASKED, DENIED, WATER, f"Hola. {WATER}", SCHOOLS, up, down, GREETING]
    kept = {}
    for step, text in enumerate(rng.sample(texts * 2, 14)):
        kept[add(text)] = text
        if step % 4 == 3:
            del kept[gone := rng.choice(sorted(kept))]
            Edit(desk, gone, load(gone).revision).delete()
            desk.organiser = Organiser(desk.database)  # As after a restart.
    expected = find_narratives(kept.values()).narratives
    assert {row.claim: row.sides for row in listed()} == {n.claim: n.sides for n in expected}


def test_sorts_and_filters(desk, add, listed):
    for text, days in ((TOLL, (1, 1, 1, 2, 2)), (WATER, (4, 4, 4)), (SCHOOLS, (1, 2, 2, 3))):
        for day in days:
            add(text, f"0{day}/03/2026", f"día-{day}.csv")
    add(GREETING, "2026-03-02")
    desk.store.add([FactCheck(WATER, LINK, rating="Falso", veracity=Ruling.FALSE)])

    def claims(**browsing):
        return [row.claim for row in listed(**browsing)]

    assert [(row.size, row.trend) for row in listed()] == [
        (5, "falling"),
        (4, "steady"),
        (3, "new"),
    ]
    assert claims(sort="growth") == [WATER, SCHOOLS, TOLL]
    assert claims(sort="urgency") == [SCHOOLS, TOLL, WATER]
    assert claims(unchecked=True) == [TOLL, SCHOOLS]
    assert claims(source="día-3.csv") == claims(q="colegio") == [SCHOOLS]
    assert [row.by_day for row in listed(since="2026-03-02", until="2026-03-03")] == [
        {"2026-03-02": 2, "2026-03-03": 1},
        {"2026-03-02": 2},
    ]
    with desk.database.reading() as db:
        digest = overview.digest(db, Period())
    assert [len(found.fact_checks) for found in digest.narratives] == [0, 0, 1]
    assert digest.messages == 13


def test_one_rating_covers_those_that_assert_it_past_and_future(desk, add, home, rate, kinds, load):
    ids = [add(f"{GREETING} {text}") for text in (TOLL, TOLL, RETOLD, ASKED, DENIED, WATER)]
    narrative = home(ids[0])
    catch = covering.preview(desk, narrative)
    assert catch.claim == TOLL
    assert [(v.item, v.count) for v in catch.caught] == [(ids[0], 2), (ids[2], 1)]
    assert ([v.item for v in catch.spared], catch.elsewhere) == (ids[3:5], [])
    rate(narrative)
    later = [add(f"Hola. {RETOLD}"), add(GREETING)]
    assert kinds(*ids[1:3], later[0]) == ["hoax"] * 3
    assert "hoax" not in kinds(*ids[3:], later[1])
    assert load(ids[0]).review.claim == TOLL
    rate(narrative, "true")
    assert "hoax" not in kinds(*ids, *later)
    assert [match.fact_check.veracity for match in load(later[0]).report.matches] == ["true"]
    covering.withdraw(desk, narrative, "Ana")
    assert (kinds(ids[1]), load(later[0]).report.matches) == (["uncertain"], ())


@pytest.mark.parametrize(
    "news",
    [
        "El Ayuntamiento pintará de azul el puente de Torrealba.",
        "Los niños de Torrealba cruzan el puente disfrazados por carnaval.",
    ],
)
def test_a_rating_spares_other_news_in_its_narrative(
    desk, add, home, change, rate, kinds, load, news
):
    toll, retold, other = add(TOLL), add(RETOLD), add(news)
    if home(other) != home(toll):
        change(curating.merge, [home(toll), home(other)])
    assert [v.item for v in covering.preview(desk, home(toll), TOLL).spared] == [other]
    rate(home(toll), claim=TOLL)
    assert [kind == "hoax" for kind in kinds(retold, other)] == [True, False]
    assert [match.relation for match in load(other).report.matches] == ["related"]
    assert not change(replies.to_item, load(other), "es")
    assert not change(replies.to_report, desk.checker.check(news), "es")


def test_the_rating_is_held_by_a_message_that_asserts_the_claim_as_it_was_typed(
    add, home, change, rate, load
):
    news = "El Ayuntamiento pintará de azul el puente de Torrealba."
    others, toll = [add(news), add(f"{news} Quedará precioso.")], add(TOLL)
    if home(toll) != home(others[0]):
        change(curating.merge, [home(others[0]), home(toll)])
    home(toll)
    assert change(members.of_item, toll).side == "strays"
    rate(home(toll), claim=TOLL)
    assert [bool(load(item).review) for item in (*others, toll)] == [False, False, True]


def test_a_rating_reaches_what_only_the_narrative_ties_to_it(
    desk, add, home, change, rate, kinds, load
):
    first, merged = add(TOLL), add(WATER)
    rate(change(curating.merge, [home(first), home(merged)]), claim=TOLL)
    change(curating.choose_side, home(merged), [merged], Side.ASSERTS)
    assert kinds(merged) == ["hoax"]
    Edit(desk, merged, load(merged).revision).decide(load(first).review.id, "rejected")
    assert kinds(merged) == ["uncertain"]


@pytest.mark.parametrize(
    ("text", "side", "is_flagged", "is_answered"),
    [
        (DENIED, "asserts", True, True),
        (RETOLD, "asks", False, True),
        (RETOLD, "rebuts", False, False),
        (RETOLD, "strays", False, False),
    ],
)
def test_a_corrected_side_decides_the_flag_and_the_reply_of_copies_too(
    desk, add, home, change, rate, kinds, load, text, side, is_flagged, is_answered
):
    _, _, wrong = add(TOLL), add(ASKED), add(text)
    change(curating.choose_side, home(wrong), [wrong], Side(side))
    claim = TOLL.replace("5 euros", "cinco euros")
    caught = covering.preview(desk, home(wrong), claim).caught
    assert (wrong in [variant.item for variant in caught]) == is_flagged
    rate(home(wrong), claim=claim)
    later = add(f"{GREETING} {text}")
    assert [kind == "hoax" for kind in kinds(wrong, later)] == [is_flagged] * 2
    assert change(members.of_item, later).side == side
    assert bool(change(replies.to_item, load(later), "es")) == is_answered
    assert bool(change(replies.to_report, desk.checker.check(text), "es")) == is_answered


def test_a_corrected_side_ends_with_its_claim(add, home, change, rate, kinds):
    toll, retold, denied = add(TOLL), add(RETOLD), add(DENIED)
    change(curating.choose_side, home(toll), [retold, denied], Side.ASKS)
    change(curating.split, home(toll), [retold])
    kinds()
    assert [change(members.of_item, item).side for item in (retold, denied)] == ["asserts", "asks"]
    rate(home(toll), "true", claim=TOLL.replace("cobrará", "no cobrará"))
    kinds()
    assert not change(members.of_item, denied).is_chosen


@pytest.mark.parametrize("side", [Side.REBUTS, Side.STRAYS])
def test_the_message_that_holds_a_rating_cannot_be_put_beyond_it(add, home, change, rate, side):
    rate(narrative := home(toll := add(TOLL)))
    with pytest.raises(Refusal, match="holds the rating"):
        change(curating.choose_side, narrative, [toll], side)
    with pytest.raises(Refusal, match="Choose some"):
        change(curating.choose_side, narrative, [add(WATER)], Side.ASKS)
    assert change(members.of_item, toll).side == "asserts"


@pytest.mark.parametrize(("length", "relation"), [(80, "repeats"), (8000, "about")])
def test_what_the_preview_catches_is_flagged_if_it_was_read_whole(
    add, home, change, rate, kinds, load, length, relation
):
    toll, retold = add(TOLL), add(RETOLD)
    rate(home(toll))
    kinds()
    doubted = replace(load(retold).report.matches[0], relation=Relation.ABOUT)
    assert [m.relation for m in change(members.with_rating, retold, length, [doubted])] == [
        relation
    ]


def test_a_rated_narrative_answers_its_wordings_however_they_are_punctuated(
    desk, add, home, change, rate
):
    toll, water = add(TOLL), add(WATER)
    narrative = change(curating.merge, [home(toll), home(water)])
    change(curating.choose_side, home(water), [water], Side.ASSERTS)
    rate(narrative, claim=TOLL)
    assert change(replies.to_report, desk.checker.check(WATER.rstrip(".")), "es")


def test_the_claim_offered_for_an_item_is_not_its_greeting(desk, add, load):
    Edit(desk, item := add(f"{GREETING}\n{TOLL} Pásalo."), 1).rate("false")
    assert load(item).review.claim == TOLL


def test_a_rating_that_cannot_be_right_is_refused(desk, add, home, rate):
    narrative, debunks = home(add(TOLL)), home(add("No, el faro de Lumbria no se ha hundido"))
    with pytest.raises(Refusal, match="not the claim"):
        rate(narrative, claim=WATER)
    with pytest.raises(Refusal, match="rebut it"):
        rate(debunks)
    rate(narrative, version="unrated")
    with pytest.raises(Refusal, match="changed the rating"):
        rate(narrative, "true", version="unrated")


def test_what_people_decide_outlasts_new_messages_and_new_models(desk, add, home, change, listed):
    toll, retold, water = add(TOLL), add(RETOLD), add(WATER)
    change(curating.split, home(toll), [retold])
    merged = change(curating.merge, [home(toll), home(water)])
    change(curating.rename, merged, "Lo del pueblo")
    change(curating.take, merged, "Ana")
    with pytest.raises(Refusal, match="Ana has already"):
        change(curating.take, merged, "Luis")
    later = [add(text.replace(".", " desde mañana.")) for text in (TOLL, WATER)]
    for _ in range(2):
        assert {home(item) for item in (toll, water, *later)} == {merged} != {home(retold)}
        assert [(r.size, r.name, r.taken_by) for r in listed()] == [
            (4, "Lo del pueblo", "Ana"),
            (1, "", ""),
        ]
        change(lambda db: db.execute("UPDATE desk_grouping SET edition = 'older'"))
        change(lambda db: db.execute("UPDATE desk_wordings SET vector = zeroblob(192)"))
        desk.organiser = Organiser(desk.database)  # Other models come with a restart.
    listed()
    assert not change(
        lambda db: db.execute("SELECT 1 FROM desk_wordings WHERE vector = zeroblob(192)").fetchone()
    )


def test_merges_and_splits_that_would_misplace_a_rating_are_refused(add, home, change, rate):
    toll, retold, water = add(TOLL), add(RETOLD), add(WATER)
    rate(home(toll))
    rate(home(water), "true")
    with pytest.raises(Refusal, match="different ratings"):
        change(curating.merge, [home(toll), home(water)])
    with pytest.raises(Refusal, match="holds the rating"):
        change(curating.split, home(toll), [toll])
    with pytest.raises(Refusal, match="leave at least one"):
        change(curating.split, home(toll), [toll, retold])
    assert home(toll) == home(retold)


def test_a_deleted_message_leaves_no_words_in_its_narrative(desk, add, load, listed):
    secret = add(TOLL.replace("Ayuntamiento", "Ayuntamiento de Zarzaparrilla"))
    add(ASKED)
    assert "Zarzaparrilla" in listed()[0].claim
    Edit(desk, secret, load(secret).revision).delete()
    assert b"aparrilla" not in desk.store.path.read_bytes()
    assert [(row.claim, row.size) for row in listed()] == [(ASKED, 1)]


def test_only_evidence_makes_a_reply(desk, add, home, rate, change, load):
    def reply(text):
        with desk.database.reading() as db:
            found = replies.to_report(db, desk.checker.check(text), "es")
        return found and found.text

    narrative = home(add(TOLL))
    assert reply(TOLL) is None
    rate(narrative, note="No hay {link} peaje.", url=LINK)
    change(replies.put_template, "es", "{rating}: {claim}\n{note}\nLee {link}")
    assert reply(TOLL) == reply(ASKED) == f"Falso: {TOLL}\nNo hay {{link}} peaje.\nLee {LINK}"
    assert (reply(DENIED), reply(WATER)) == (None, None)
    rate(narrative, "misleading")
    assert reply(f"Hola. {TOLL}") == f"Engañoso: {TOLL}"
    desk.store.add([FactCheck(TOLL, LINK, "Otro", "Verdadero", Ruling.TRUE)])
    assert reply(TOLL) is None
    for template in ("{rating} {__class__}", "Sin resultado"):
        with pytest.raises(Refusal):
            change(replies.put_template, "es", template)


def test_a_change_to_the_fact_checks_reaches_only_the_items_it_can_affect(desk, add, settle, load):
    post = "https://x.com/ana/status/123456"
    texts = (
        TOLL,
        f"{SCHOOLS} {WATER * 30} {RETOLD}",
        f"Mira {post.replace('x.com', 'twitter.com')}",
    )
    near, far = [add(text) for text in texts], [add(SCHOOLS), add(GREETING)]
    settle()
    desk.store.add([FactCheck(TOLL, LINK, appearances=(post,), framing=Framing.CLAIM)])
    with desk.database.reading() as db:
        assert rematching.affected(db, list(rematching.changes(db).values())) == set(near)
    settle()
    assert all(load(item).report.matches for item in near)
    assert {load(item).report.notices[0].code for item in near + far} == {"notice_store_searched"}


def test_an_item_that_was_checked_during_a_change_is_matched_again(desk, settle, load, change):
    revision, report = desk.store.revision(), desk.checker.check(TOLL)
    desk.store.add([FactCheck(TOLL, LINK)])
    settle()
    item = change(items.add, report, "", revision)
    settle()
    assert load(item).report.matches


def test_undated_messages_move_the_days_only_when_they_are_many(desk, add, listed):
    for day in (1, 2, 3, 3, 4, 4, 4):
        add(TOLL, f"2026-03-0{day}")
    before = listed()
    for _ in range(3):
        add(WATER)
    toll, water = listed()
    assert ([toll], toll.trend, water.trend) == (before, "rising", "new")
    with desk.database.reading() as db:
        digest = overview.digest(db, Period())
    assert (digest.messages, digest.days[-1]) == (10, "2026-03-04")
    for _ in range(5):
        add(WATER)
    assert [row.trend for row in listed()] == ["new", "falling"]


def test_undated_messages_on_four_days_make_a_trend_of_their_own(desk, add, monkeypatch):
    for _ in range(5):
        add(TOLL, "2026-03-01")
    ends = []
    for day in (5, 6, 8, 9):
        monkeypatch.setattr(items, "now", lambda day=day: f"2026-03-0{day}T10:00:00+00:00")
        add(WATER)
        with desk.database.reading() as db:
            ends.append(overview.days_of(db, Period())[-1])
    assert ends == ["2026-03-01"] * 3 + ["2026-03-09"]


def test_a_source_is_a_file_or_what_its_rows_name(desk, listed):
    for text, extra in ((TOLL, {"Fuente": " Canal Vecinos"}), (WATER, {"source": "X\ud800"})):
        desk.add(Article(text, extra=extra), "semana.csv")
    desk.add(Article(SCHOOLS))
    with desk.database.reading() as db:
        assert overview.sources(db) == ["Canal Vecinos", "X\ufffd", "semana.csv"]
    assert [row.claim for row in listed(source="Canal Vecinos")] == [TOLL]
    assert [row.claim for row in listed(source="semana.csv")] == [TOLL, WATER]


def test_a_stale_plan_leaves_no_later_item_without_a_side(desk, add, home, change, settle):
    narrative = home(first := add(TOLL))
    change(members.unsettle, first)
    with desk.database.reading() as db:
        query = "SELECT id, unsettled, detected, claim FROM desk_narratives"
        stale = settling._plan(db, *db.execute(query).fetchone(), room=10)
    settle()
    later = change(items.add, desk.checker.check(TOLL), "", desk.store.revision())
    desk.organiser._place(later)
    with desk.database.writing() as db:
        db.execute("UPDATE desk_narratives SET unsettled = ?", (stale.unsettled,))
        settling._apply(db, stale)
    assert home(later) == narrative


def test_a_number_is_no_day():
    with pytest.raises(ValueError, match="date"):
        Period(since="0")


def test_matches_on_a_text_that_was_corrected_meanwhile_are_not_kept(desk, add, load):
    stale = load(item := add(WATER))
    with desk.database.writing() as db:
        pictures.put(db, item, pictures.Picture("", WATER, b""))
    desk.store.add([FactCheck(WATER, LINK, rating="Falso", veracity=Ruling.FALSE)])
    Edit(desk, item, stale.revision).put_text(SCHOOLS)
    desk.match_again([stale])
    assert load(item).report.matches == ()
