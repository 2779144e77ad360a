"""The addresses of narratives, the queue and items. They carry the search, to go back to it."""

from urllib.parse import urlencode

from contrasta.desk.narratives.overview import Browsing
from contrasta.desk.queue import Search

_DEFAULT = Search.model_validate({})


def queue(search: Search = _DEFAULT, **changes: object) -> str:
    return _address("/queue", search, changes)


def narratives(browsing: Browsing, path: str = "/", **changes: object) -> str:
    fields = browsing.model_dump(mode="json", exclude_defaults=True) | changes
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"{path}?{query}" if query else path


def item(item_id: int, search: Search = _DEFAULT, **changes: object) -> str:
    return _address(f"/items/{item_id}", search, changes)


def following(item_id: int, search: Search, urgency: float) -> str:
    return _address(f"/items/{item_id}/next", search, {"urgency": urgency})


def own(address: str) -> str:
    """That address if it is a path on this desk, or else the first page."""
    is_path = address.startswith("/") and not address.startswith(("//", "/\\"))
    return address if is_path and address.isprintable() else "/"


def _address(path: str, search: Search, changes: dict[str, object]) -> str:
    defaults = _DEFAULT.model_dump()
    fields = search.model_dump(include=set(defaults)) | changes
    query = urlencode({name: v for name, v in fields.items() if v != defaults.get(name)})
    return f"{path}?{query}" if query else path
