"""Terms and vectors are derived: a store that lacks them, or has another model's, still works."""

import pytest

from contrasta.document import FactCheck, Framing
from contrasta.evidence import Store, retrieval, search_keys
from contrasta.evidence import store as rows
from contrasta.evidence.search import search
from contrasta.storage.file import connect

CLAIM = "El ajo crudo elimina los virus"


def first(store, query="ajo contra virus"):
    return next(search(store, [query], 1))[0][0].claim


def execute(store, statement):
    with connect(store.path, write=True) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize(
    "damage", ["DELETE FROM search_keys", "UPDATE search_stamp SET model = 'another'"]
)
@pytest.mark.parametrize("mode", [0o600, 0o400])
def test_keys_are_worked_out_again(store, add, damage, mode):
    store.add(FactCheck(f"Cierran el puerto número {n}", f"u{n}") for n in range(60))
    add(CLAIM)
    execute(store, damage)
    store.path.chmod(mode)
    assert first(Store(store.path)) == CLAIM
    with connect(store.path) as connection:
        assert len(search_keys.lacking(connection)) == (0 if mode == 0o600 else 61)


def test_a_store_that_is_loaded_in_halves_gives_the_same(store, monkeypatch):
    store.add(FactCheck(f"Cierran el puerto número {n}", f"u{n}") for n in range(9))
    whole = next(search(Store(store.path), ["puerto"], 20))
    monkeypatch.setattr(retrieval, "_MOST_FOR_ONE_CORE", 2)
    assert len(whole) == 9
    assert next(search(Store(store.path), ["puerto"], 20)) == whole


def test_a_search_follows_additions_changes_and_removals(store, add):
    checks = []
    for n in range(8):
        checks.append(add(f"Cierran el puerto número {n}"))
        assert first(store, checks[-1].claim) == checks[-1].claim
    with connect(store.path, write=True) as connection:
        rows.put(connection, FactCheck(CLAIM, "", id=checks[0].id, framing=Framing.CLAIM), "desk")
    store.remove(checks[1].url)
    assert first(store) == CLAIM
    found = [check.claim for check, _ in next(search(store, ["puerto"], 20))]
    assert sorted(found) == [check.claim for check in checks[2:]]
    assert execute(store, "SELECT count(*) FROM search_keys") == [(6,)]
