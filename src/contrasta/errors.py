"""Errors whose message is written for the user. The command line shows them without a traceback."""


class ContrastaError(Exception):
    """Something that the user can put right. The message names the cause."""


class InputError(ContrastaError):
    """An article, table, corpus or fact-check file that cannot be read."""


class ModelError(ContrastaError):
    """A model folder that is missing, damaged or of another format."""


class StoreError(ContrastaError):
    """A database that cannot be opened or written."""


class MissingExtraError(ContrastaError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra: "
            f'run pip install ".[{extra}]" in a clone of Contrasta'
        )
