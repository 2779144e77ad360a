"""What a rating does to the other items, and what changing it does."""

from dataclasses import replace

import pytest

from contrasta.desk import items, queue, reviews
from contrasta.desk.editing import Edit
from contrasta.desk.items import Status
from contrasta.desk.refusal import Refusal
from contrasta.document import Article, FactCheck, Framing, Match, Relation, Ruling
from contrasta.veracity.findings import by_claim

BRIDGE = "El puente de Torrelumbre se derrumbará el lunes por las obras del tranvía"
WATER = "El agua del grifo de toda la ciudad de Valdecierzo es potable desde este lunes"
PENSIONS = (
    "El Gobierno regional subirá las pensiones de viudedad un 12 por ciento a partir del próximo "
    "mes de marzo en toda la comarca"
)
LINK = "https://faro.example/puente"


@pytest.fixture
def add(desk):
    return lambda text: desk.add(Article(text))


@pytest.fixture
def edit(desk, load):
    return lambda item, editor="Ana": Edit(desk, item, load(item).revision, editor)


@pytest.fixture
def statuses(load):
    return lambda *ids: [load(item).status for item in ids]


@pytest.fixture
def kinds(desk, load):
    """The kind of each item, on which its page and the queue must agree."""

    def read(*ids):
        found = []
        for item in map(load, ids):
            with desk.database.reading() as db:
                rows = queue.find(db, queue.Search(group=item.group, status="all", size=99)).items
            (row,) = (row for row in rows if row.id == item.id)
            report = item.corrected
            assert (row.kind, row.p_fake) == (items.kind_of(report), report.verdict.p_fake)
            found.append(row.kind)
        return found

    return read


def test_a_rated_denial_is_taken_as_written(desk, add, edit, kinds, load):
    denial = "No es cierto que el agua del grifo de Madrid sea potable"
    edit(add(denial)).rate("Falso")
    (stored,) = desk.store
    assert (stored.framing, stored.under_review) == (Framing.CLAIM, denial)
    copy, opposite = add(f"{denial}."), add("El agua del grifo de Madrid es potable")
    assert kinds(copy, opposite) == ["hoax", "uncertain"]
    assert load(opposite).report.verdict.p_fake == 0.5


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda edit: edit.rate("Verdadero"), "likely_true"),
        (lambda edit: edit.rate("Falso", claim="Cierra la librería de la plaza"), "uncertain"),
        (Edit.withdraw, "uncertain"),
        (Edit.delete, "uncertain"),
    ],
)
def test_every_item_follows_a_rating_at_once(add, edit, kinds, statuses, change, kind):
    rated, swept = add(BRIDGE), add(f"{BRIDGE}.")
    edit(rated).rate("Falso", with_copies=True)
    waiting, dismissed, reviewed = (add(f"{BRIDGE}!") for _ in range(3))
    edit(dismissed).set_status(Status.DISMISSED)
    edit(reviewed).rate("Falso", claim="Habrá fiestas en el valle")
    others = (swept, waiting, dismissed, reviewed)
    assert statuses(*others) == ["dismissed", "open", "dismissed", "reviewed"]
    assert kinds(*others) == ["hoax"] * 4
    change(edit(rated))
    assert statuses(*others) == ["open", "open", "dismissed", "reviewed"]
    assert kinds(*others) == [kind] * 4


def test_a_note_or_a_link_changes_nothing_else(desk, add, edit, load, settle, statuses, kinds):
    rated, swept, rejecting = add(BRIDGE), add(f"{BRIDGE}."), add(f"{BRIDGE}!")
    edit(rated).rate("Falso")
    settle()
    edit(rejecting).decide(load(rated).review.id, "rejected")
    edit(rated).rate("Falso", with_copies=True)
    with desk.database.writing() as db:
        db.execute("UPDATE desk_reviews SET date = '2024-03-12'")
    edit(rated, "Luis").rate("Falso", note="Las obras acabaron.")
    edit(rated).link(LINK, "El Faro")
    settle()
    assert statuses(swept, rejecting) == ["dismissed", "open"]
    assert kinds(swept, rejecting) == ["hoax", "uncertain"]
    (match,) = load(swept).report.matches
    assert (match.fact_check.url, match.fact_check.date) == (LINK, "2024-03-12")
    edit(rated).rate("Engañoso")
    assert load(rated).review.date > "2024-03-12"


@pytest.mark.parametrize("close", ["rate", "dismiss"])
@pytest.mark.parametrize(
    ("text", "word", "other"), [(WATER, "potable", "venenosa"), (PENSIONS, "subirá", "bajará")]
)
def test_only_copies_that_assert_the_same_are_dismissed(
    desk, add, edit, statuses, close, text, word, other
):
    item, same, opposite = add(text), add(f"{text}. Pásalo"), add(text.replace(word, other))
    with desk.database.writing() as db:
        db.execute("UPDATE desk_items SET group_id = 1")
    if close == "rate":
        edit(item).rate("Verdadero", with_copies=True)
    else:
        edit(item).set_status(Status.DISMISSED, with_copies=True)
    assert statuses(same, opposite) == ["dismissed", "open"]


@pytest.mark.parametrize(("decision", "status"), [("rejected", "open"), ("confirmed", "dismissed")])
def test_a_copy_returns_if_the_match_that_dismissed_it_is_rejected(
    add, edit, load, statuses, decision, status
):
    rated, copy, other = add(BRIDGE), add(f"{BRIDGE}."), add(f"{BRIDGE}!")
    edit(rated).rate("Falso", with_copies=True)
    edit(copy).decide(load(rated).review.id, decision)
    assert statuses(copy, other) == [status, "dismissed"]


def test_copies_with_no_claim_are_dismissed_together_and_put_back(desk, add, edit, statuses):
    ids = [add("¿Hola?") for _ in range(40)]
    edit(ids[0]).set_status(Status.DISMISSED, with_copies=True)
    assert set(statuses(*ids)) == {"dismissed"}
    assert len(desk.store) == 0
    edit(ids[1]).set_status(Status.DISMISSED)
    edit(ids[0]).set_status(Status.OPEN)
    assert statuses(*ids) == ["open", "dismissed", *["open"] * 38]


def test_a_rating_is_no_evidence_about_its_own_item(add, edit, load, settle):
    edit(item := add(BRIDGE)).rate("Falso")
    settle()
    assert load(item).report.matches == ()


def test_opposite_ratings_of_one_claim_are_a_conflict_on_both_items(add, edit, load, settle):
    one, other = add(BRIDGE), add(f"{BRIDGE}.")
    edit(one).rate("Falso")
    edit(other, "Luis").rate("Verdadero")
    settle()
    for report in (load(one).corrected, load(other).corrected):
        (finding,) = by_claim(report.matches)
        assert (finding.is_conflict, report.verdict.label) == (True, "uncertain")
    edit(one).decide(load(other).review.id, "rejected")
    edit(other).rate("Falso")
    assert load(one).corrected.matches == ()
    assert [match.fact_check.id for match in load(other).report.matches] == [load(one).review.id]


@pytest.fixture
def published(desk):
    check = FactCheck(BRIDGE, LINK, rating="Falso", veracity=Ruling.FALSE, framing=Framing.CLAIM)
    desk.store.add([check])
    return check


def test_a_rating_that_rules_against_what_it_cites_counts(published, add, edit, load):
    edit(add(BRIDGE)).rate("Verdadero", url=LINK)
    report = load(add(f"{BRIDGE}.")).report
    assert {match.fact_check.rating for match in report.matches} == {"Falso", "Verdadero"}
    assert report.verdict.label == "uncertain"


@pytest.mark.parametrize("change", ["removed", "reversed"])
def test_a_rating_outlasts_what_it_cites(desk, published, add, edit, load, settle, kinds, change):
    rated, copy = add(BRIDGE), add(f"{BRIDGE}.")
    edit(rated).rate("Bulo", url=LINK)
    settle()
    assert [check.rating for check in desk.store] == ["Falso"]
    if change == "removed":
        desk.store.remove(LINK)
    else:
        desk.store.add([replace(published, rating="Verdadero", veracity=Ruling.TRUE)])
    settle()
    assert desk.store.get(load(rated).review.id).rating == "Bulo"
    assert kinds(copy) == ["hoax"]


def test_earlier_ratings_are_kept_and_restored_under_one_id(desk, add, edit, load, settle, kinds):
    item, rejecting = add(BRIDGE), add(f"{BRIDGE}.")
    edit(item).rate("Falso", note="La de Ana", url=LINK)
    first = load(item).review
    settle()
    edit(rejecting).decide(first.id, "rejected")
    edit(item, "Luis").rate("Verdadero")
    edit(item, "Luis").rate("Verdadero")
    edit(item, "Eva").withdraw()
    settle()
    with desk.database.reading() as db:
        newer, older = reviews.history(db, item)
    assert (newer.review.rating, newer.ended_by, older.ended_by) == ("true", "Eva", "Luis")
    with pytest.raises(Refusal, match="does not exist"):
        edit(rejecting).restore(older.number)
    edit(item, "Eva").restore(older.number)
    settle()
    assert (load(item).review, load(item).status) == (first, "reviewed")
    assert [(check.id, check.rating) for check in desk.store] == [(first.id, "Falso")]
    assert (len(load(rejecting).report.matches), kinds(rejecting)) == (1, ["uncertain"])


def test_a_rating_that_was_written_over_an_older_one_is_refused(add, edit, load):
    item = add(BRIDGE)
    seen = load(item).review_revision
    edit(item).set_status(Status.DISMISSED)
    edit(item).rate("Falso", review_revision=seen)
    with pytest.raises(Refusal, match="rating has changed"):
        edit(item, "Luis").rate("Verdadero", review_revision=seen)


def test_a_confirmation_outlasts_the_matcher_but_not_the_claim(
    desk, add, edit, load, settle, kinds
):
    edit(rated := add(BRIDGE)).rate("Falso")
    item = add("La librería de la plaza cerrará en junio por la jubilación de su dueño.")

    def relate():
        (check,) = desk.store
        found = replace(load(item).report, matches=(Match(0, 9, Relation.RELATED, 0.1, check),))
        with desk.database.writing() as db:
            items.put_matches(db, item, found, 0)

    relate()
    edit(item).decide(load(rated).review.id, "confirmed")
    settle()
    assert (kinds(item), load(item).corrected.verdict.label) == (["hoax"], "likely_fake")
    edit(rated).rate("Falso", claim=WATER)
    relate()
    assert (len(load(item).report.matches), kinds(item)) == (1, ["uncertain"])


def test_a_rating_that_is_deleted_during_a_check_leaves_nothing(desk, add, edit, kinds):
    edit(rated := add(BRIDGE)).rate("Falso", claim=f"{BRIDGE} de Zarzaparrilla")
    revision, report = desk.store.revision(), desk.checker.check(BRIDGE)
    assert report.matches
    edit(rated).delete()
    with desk.database.writing() as db:
        item = items.add(db, report, "", revision)
    assert kinds(item) == ["uncertain"]
    assert b"aparrilla" not in desk.store.path.read_bytes()


def test_rematching_takes_open_items_first_and_needs_no_model(desk, add, edit, kinds, judged):
    first = add(BRIDGE)
    later = [add(f"{BRIDGE}.") for _ in range(33)]
    for item in later:
        edit(item).set_status(Status.DISMISSED)
    judged.clear()
    desk.store.add([FactCheck(BRIDGE, LINK, rating="Falso", veracity=Ruling.FALSE)])
    assert desk.rematch()
    assert kinds(first, later[0], later[-1]) == ["hoax", "uncertain", "hoax"]
    assert [desk.rematch(), desk.rematch(), judged] == [True, False, []]
    desk.store.remove(LINK)
    assert [desk.rematch(), desk.rematch()] == [True, True]
    assert kinds(first, *later) == ["uncertain"] * 34


def test_a_text_that_was_not_assessed_is_matched_too(desk, add, load, settle):
    claim = "The bridge of Torrelumbre will collapse on Monday because of the tram works"
    item = add(claim)
    desk.store.add([FactCheck(claim, LINK, rating="False", veracity=Ruling.FALSE)])
    settle()
    report = load(item).report
    assert (report.verdict.p_style, report.matches[0].fact_check.url) == (None, LINK)


def test_a_model_that_reads_matches_judges_again(desk, add, settle, judged):
    desk.checker.model = replace(desk.checker.model, reads_matches=True)
    add(BRIDGE)
    desk.store.add([FactCheck(BRIDGE, LINK)])
    settle()
    assert judged == [BRIDGE, BRIDGE]
