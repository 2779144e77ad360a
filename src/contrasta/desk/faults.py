"""Errors as the desk tells them: in the reader's language, and with no command-line advice."""

from contrasta.messages import Coded, Language, say, unpack


def tell(fault: Coded | str | BaseException, language: Language) -> str:
    """It may be one that was packed to be stored."""
    return say(unpack(fault) if isinstance(fault, str) else fault, language, commands=False)
