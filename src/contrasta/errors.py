"""Errors whose message is written for the user. The command line shows them without a traceback."""

from contrasta.messages import Words


class ContrastaError(Exception):
    """Something that the user can put right. Given `Words`, `say` tells it in either language."""

    def __reduce__(self) -> tuple[object, ...]:
        """It comes back from a worker process whole, whatever a subclass's arguments are."""
        return _rebuilt, (type(self), self.args), vars(self)


def _rebuilt(kind: type[ContrastaError], args: tuple[object, ...]) -> ContrastaError:
    return kind.__new__(kind, *args)


class InputError(ContrastaError):
    """An article, table, corpus or fact-check file that cannot be read."""


class ModelError(ContrastaError):
    """A model folder that is missing, damaged or of another format."""


class StoreError(ContrastaError):
    """A database that cannot be opened or written."""


class MissingExtraError(ContrastaError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(Words("error_missing_extra", feature=feature, extra=extra))
