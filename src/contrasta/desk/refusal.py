"""A request that the desk turns down, with a reason that the page can show in either language."""

from contrasta.document import Message
from contrasta.errors import ContrastaError
from contrasta.messages import Words


class Refusal(ContrastaError):
    def __init__(self, code: str, **values: str | int) -> None:
        self.message = Message(code, values)
        super().__init__(Words(code, **values))
