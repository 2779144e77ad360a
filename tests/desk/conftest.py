import httpx
import pytest

from contrasta.desk import items
from contrasta.desk.service import Desk
from contrasta.phases import Model
from contrasta.veracity.scale import verdict_of


@pytest.fixture
def judged():
    """The texts that the model has read."""
    return []


@pytest.fixture
def desk(tmp_path, judged):
    """A desk with no network and no background work."""

    def judge(documents):
        judged.extend(document.text for document in documents)
        return [verdict_of(0.5) for _ in documents]

    offline = httpx.MockTransport(lambda request: httpx.Response(404))
    return Desk(
        tmp_path / "desk.db", Model("es", judge), new_client=lambda: httpx.Client(transport=offline)
    )


@pytest.fixture
def load(desk):
    def read(item):
        with desk.database.reading() as db:
            return items.load(db, item)

    return read


@pytest.fixture
def settle(desk):
    """Do the matching and the grouping that a server does in the background."""

    def rematch_all():
        while desk.rematch() or desk.organiser.work():
            pass

    return rematch_all
