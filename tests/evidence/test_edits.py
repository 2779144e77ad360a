from dataclasses import replace

from contrasta.document import Ruling
from contrasta.evidence import edits
from contrasta.storage.file import connect

GARLIC, ONION = "El ajo crudo cura el sarampión", "La cebolla asada elimina la varicela"


def edit(store, id, change):
    with connect(store.path, write=True) as connection:
        return edits.put(connection, id, change)


def test_a_correction_outlasts_imports_and_can_be_undone(store, add):
    first = add(GARLIC)
    corrected = edit(store, first.id, edits.Edit(rating="Dudoso", veracity=Ruling.MIXED))
    assert store.add([first]).unchanged == 1
    add(GARLIC, "Verdadero", first.url, "Otro título")
    assert list(store) == [replace(corrected, title="Otro título")]
    assert edit(store, first.id, None).rating == "Verdadero"


def test_a_corrected_claim_is_matched_and_its_rating_follows_the_publisher(store, add, check):
    first = add(GARLIC)
    edit(store, first.id, edits.Edit(claim=ONION))
    stored = add(GARLIC, "Engañoso", first.url)
    assert (len(store), stored.under_review, stored.veracity) == (1, ONION, "mixed")
    assert [match.relation for match in check(ONION).matches] == ["repeats"]
    assert "repeats" not in [match.relation for match in check(GARLIC).matches]


def test_a_correction_goes_with_its_fact_check(store, add):
    first = add(GARLIC)
    edit(store, first.id, edits.Edit(claim=ONION))
    store.remove(first.url)
    add(GARLIC, url=first.url)
    assert add(GARLIC, "Engañoso", first.url).under_review == GARLIC
