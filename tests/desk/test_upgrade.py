"""A desk of format 1, which `format-1/make.py` made, against what that release said of it."""

import json
import shutil
from pathlib import Path

import pytest

from contrasta.desk import feeds, items, jobs, queue
from contrasta.desk.accounts import Accounts
from contrasta.desk.editing import Edit
from contrasta.desk.narratives import members, overview
from contrasta.document import Framing
from contrasta.web.api.shapes import ItemJson

FOLDER = Path(__file__).with_name("format-1")
ANSWERS = json.loads((FOLDER / "answers.json").read_bytes())
MATCHED_A_DELETED_RATING = 8


@pytest.fixture
def tmp_path(tmp_path):
    shutil.copyfile(FOLDER / "desk.db", tmp_path / "desk.db")
    return tmp_path


def picked(data, *names):
    return [data[name] for name in names]


@pytest.mark.parametrize("item", [1, 2, 3, 4, 5, 6, 9, 10, 11, 12, 13, 14])
def test_an_item_is_as_it_was(desk, item):
    old, new = ANSWERS[f"/items/{item}"], ItemJson.read(desk, item, "es").model_dump(mode="json")
    old = old | {"kind": old["kind"].replace("likely_true", "no_red_flags")}
    names = ("revision", "status", "kind", "group", "source", "added", "edited_by")
    assert picked(new, *names) == picked(old, *names)
    names = ("id", "text", "article", "extra", "parts", "sentences", "notices", "worth_checking")
    for view in ("report", "corrected"):
        assert picked(new[view], *names) == picked(old[view], *names)
        was, now = (
            [
                [(m["start"], m["relation"], m["fact_check"]["claim"]) for m in report["matches"]],
                [picked(span, "start", "end", "label", "wording") for span in report["spans"]],
                [reason["code"] for reason in report["verdict"]["reasons"]],
            ]
            for report in (old[view], new[view])
        )
        assert now == was
    if old["review"]:
        names = ("rating", "claim", "note", "reviewer", "date")
        assert picked(new["review"], *names) == picked(old["review"], *names)


def test_the_style_score_is_recovered(load):
    """The release gave style alone for an item whose one match was rejected."""
    verdict = load(1).corrected.verdict
    expected = ANSWERS["/items/1"]["corrected"]["verdict"]["p_fake"]
    assert verdict.p_fake == verdict.p_style == pytest.approx(expected, abs=0.001)
    assert load(1).report.verdict.label == "likely_fake"


def test_only_a_veracity_that_was_chosen_stays_fixed(load):
    item = load(1)
    assert [span.veracity for span in item.corrections.spans] == [None, "true"]
    assert {span.veracity for span in item.corrected.spans} == {"unknown", "true"}


def test_the_words_of_a_deleted_rating_leave_the_file(desk, load, settle, tmp_path):
    assert b"Zarzaparrilla" in (tmp_path / "desk.db.format-1.backup").read_bytes()
    assert b"aparrilla" not in desk.store.path.read_bytes()
    assert load(MATCHED_A_DELETED_RATING).report.matches == ()
    settle()
    with desk.database.reading() as db:
        (row,) = queue.find(db, queue.Search(q="avería", status="dismissed")).items
    assert row.id == MATCHED_A_DELETED_RATING
    assert row.kind != "hoax"


def test_each_rating_has_its_own_fact_check_and_no_local_address(desk, load):
    ratings = {item: load(item).review for item in (3, 6, 10, 11)}
    assert [(review.url, review.publisher) for review in ratings.values()] == [
        ("", ""),
        ("https://faro.example/mercado", "faro.example"),
        *[("https://faro.example/colegio", "El Faro")] * 2,
    ]
    for review in ratings.values():
        stored = desk.store.get(review.id)
        assert (stored.url, stored.publisher) == (review.url, review.publisher)
        assert (stored.under_review, stored.framing) == (review.claim, Framing.CLAIM)
    assert len(desk.store) == 5
    for item in (9, 10):
        Edit(desk, item, load(item).revision).withdraw()
    assert sorted(check.rating for check in desk.store) == ["Bulo", "Falso", "Falso", "Falso"]


def test_ratings_become_codes_and_are_searched(desk, load):
    assert load(3).review.rating == "false"
    rated = {int(path[7:]) for path in ANSWERS if "/items/" in path and ANSWERS[path].get("review")}
    with desk.database.reading() as db:
        for item in rated:
            words = f"{ANSWERS[f'/items/{item}']['review']['rating']} {load(item).review.note}"
            found = queue.find(db, queue.Search(q=words, status="reviewed"))
            assert item in [row.id for row in found.items]


def test_the_copy_that_a_rating_dismissed_comes_back(desk, load, settle, judged):
    settle()
    assert [list(load(item).corrections.matches.values()) for item in (1, 2)] == [
        ["rejected"],
        ["confirmed"],
    ]
    Edit(desk, 3, load(3).revision).withdraw()
    assert (load(4).status, load(5).status, load(5).report.matches) == ("open", "dismissed", ())
    assert judged == []


def test_its_items_are_placed_in_narratives_and_keep_their_statuses(desk, load, settle):
    with desk.database.reading() as db:
        statuses = dict(map(tuple, db.execute("SELECT id, status FROM desk_items")))
    settle()
    assert {item: load(item).status for item in statuses} == statuses
    with desk.database.reading() as db:
        assert overview.digest(db, overview.Period(since="2000-01-01")).messages == len(statuses)
        assert members.of_item(db, 3).id == members.of_item(db, 4).id != members.of_item(db, 1).id


def test_reviewers_jobs_and_feeds_are_kept(desk):
    assert Accounts(desk.database).sign_in("Ana Gil", "una frase larga")
    with desk.database.reading() as db:
        kept = jobs.recent(db, 9)
        assert [job.model_dump(include={*ANSWERS["/jobs"][0]}) for job in kept] == ANSWERS["/jobs"]
        assert not any(job.can_undo for job in kept)
        assert [feed.model_dump() for feed in feeds.followed(db)] == ANSWERS["/feeds"]


def test_the_queue_no_longer_calls_true_what_only_style_cleared(desk):
    def standing():
        with desk.database.reading() as db:
            rows = db.execute("SELECT id, kind, verdict, basis, shown_as, urgency FROM desk_items")
            return {item: (*rest, round(urgency, 2)) for item, *rest, urgency in rows}

    upgraded = standing()
    assert ANSWERS["/items/4"]["kind"] == "likely_true"
    assert upgraded[4][:4] == ("no_red_flags", "no_red_flags", "style", "no_red_flags")
    assert "likely_true" not in {kind for kind, *_ in upgraded.values()}
    with desk.database.writing() as db:
        items.refresh(db, [3, 4])
    assert [standing()[item] for item in (3, 4)] == [upgraded[item] for item in (3, 4)]
