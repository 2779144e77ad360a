from dataclasses import replace
from itertools import permutations

import pytest

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.evidence import Store
from contrasta.evidence.merging import Changes

FALSE = FactCheck(
    "El ajo cura la gripe de los niños", "https://lupa.example/a", "Lupa", "Falso", Ruling.FALSE
)
TRUE = replace(FALSE, rating="Verdadero", veracity=Ruling.TRUE)
UNRATED = replace(FALSE, rating="", veracity=Ruling.UNRATED)


@pytest.mark.parametrize("in_one_file", [False, True])
def test_the_latest_rating_stands_in_any_order_of_import(tmp_path, in_one_file):
    reviews = (
        replace(TRUE, date="2020-01-01", title="El ajo"),
        replace(FALSE, date="2022-01-01"),
        replace(UNRATED, date="2024-01-01", licence="CC0"),
    )
    for number, order in enumerate(permutations(reviews)):
        store = Store(tmp_path / f"{number}.db")
        for batch in [order] if in_one_file else zip(order):
            store.add(batch)
        assert [(c.rating, c.veracity, c.date, c.title, c.licence) for c in store] == [
            ("Falso", "false", "2022-01-01", "El ajo", "CC0")
        ]


def test_an_older_review_counts_as_no_change(store):
    store.add([replace(FALSE, date="2022-01-01")], "nuevo.csv")
    assert store.add([replace(TRUE, date="2020-01-01")], "viejo.csv") == Changes(unchanged=1)
    assert store.count_by("source") == {"nuevo.csv": 1}


def test_an_update_keeps_the_id_and_gathers_appearances(store):
    store.add([replace(FALSE, appearances=("https://a.example",))])
    (before,) = store
    assert store.add([replace(TRUE, appearances=("https://b.example",))]) == Changes(updated=1)
    after = store.get(before.id)
    assert (after.rating, after.appearances) == (
        "Verdadero",
        ("https://a.example", "https://b.example"),
    )


@pytest.mark.parametrize("change", [{"claim": "La menta cura"}, {"url": "https://otra.example"}])
def test_a_borrowed_id_overwrites_nothing(store, change):
    store.add([FALSE])
    (original,) = store
    other = replace(TRUE, id=original.id, **change)
    assert store.add([other]) == Changes(added=1)
    assert store.add([other]) == Changes(unchanged=1)
    assert (len(store), store.get(original.id)) == (2, original)


def test_an_id_that_came_first_does_not_keep_its_usual_owner_out(store, tmp_path):
    (elsewhere := Store(tmp_path / "elsewhere.db")).add([FALSE])
    store.add([replace(TRUE, claim="La menta cura", id=next(iter(elsewhere)).id)])
    assert [store.add([FALSE]) for _ in "12"] == [Changes(added=1), Changes(unchanged=1)]


def test_another_programs_ids_are_ignored(store):
    store.add([replace(FALSE, id="1"), replace(FALSE, claim="La menta cura", id="1")])
    assert len({check.id for check in store} - {"1"}) == 2


def test_imports_and_removals_leave_a_desks_rating_alone(store, put):
    (rating,) = put(store, replace(FALSE, publisher="Diario", framing=Framing.CLAIM))
    assert store.add([replace(TRUE, id=rating.id)]) == Changes(unchanged=1)
    assert store.add([TRUE], "desk") == Changes(added=1)
    assert store.count_by("source") == {"desk": 1, "./desk": 1}
    assert (store.remove(FALSE.url), list(store)) == (1, [rating])
