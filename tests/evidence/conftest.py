import pytest

from contrasta import Checker
from contrasta.cli.main import main
from contrasta.document import FactCheck
from contrasta.evidence import Store
from contrasta.evidence.ratings import ruling_of
from contrasta.evidence.store import put as put_one
from contrasta.storage.file import connect


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store.db")


@pytest.fixture
def add(store):
    """Store a claim, by default as false."""

    def add(claim, rating="Falso", url=None, title=""):
        url = url or f"https://lupa.example/{len(store)}"
        check = FactCheck(claim, url, "La Lupa", rating, ruling_of(rating), title, "2024-03-05")
        store.add([check])
        return next(stored for stored in store if (stored.url, stored.claim) == (url, claim))

    return add


@pytest.fixture(scope="session")
def put():
    """Store fact-checks as a desk does."""

    def put(store, *fact_checks):
        with connect(store.path, write=True) as connection:
            return [put_one(connection, fact_check, "desk") for fact_check in fact_checks]

    return put


@pytest.fixture
def check(checker, store):
    return Checker(checker.model, db=store.path).check


@pytest.fixture
def facts(store, capsys):
    """Run `contrasta facts` on the store, and give its status, output and messages."""

    def run(*arguments):
        status = main(["facts", *map(str, arguments), "--db", str(store.path), "--lang", "en"])
        return (status, *capsys.readouterr())

    return run
