"""Which words of a text are negated. Patterns match folded text."""

import re
from collections.abc import Sequence

from contrasta.text.folding import any_of
from contrasta.text.terms import Word

NEGATOR = any_of("no|ni|nunca|jamas|tampoco|ningun[oa]?|(?<!\\ba\\s)nadie")
_NEGATION = re.compile(rf"{NEGATOR.pattern}(?!\s?[,.:!?])|\b(?P<short>sin)\b")
_CLAUSE_END = re.compile(r"[;:!?\n()]|[.,](?!\d)|\b(?:pero|porque|sino|aunque|y|pues|ya que)\b")
_SCOPE = 120
# Negations and denials that a text uses to insist on a claim.
_IDIOMS = any_of(r"""
    no (?:es|se trata de) (?:una? |ningun[ao]? )?(?:broma|bulo|mentira|fake|montaje|chiste|falso)
    (?:no|nadie) (?:\w+ ){0,3}(?:sepa(?:s|n|mos|is)?|entere[sn]|veas|cuentan?|(?:conta|di)ran?)
    no (?:te |os |se )?(?:lo )?(?:vas|vais|van) a creer|aunque (?:no lo crea\w*|parezca mentira)
    no (?:solo|solamente|obstante|sabias?|olvides|(?:hay|cabe) dudas?)|sin (?:duda|embargo)
    nada menos|ni mas ni menos|(?:diran|dicen) que es (?:un bulo|falso|mentira)
    (?:decian|dijeron) que era (?:un bulo|falso|mentira)(?=\W+pero)
    lo (?:nieguen?|desmientan?)|no son (?:rumores|bulos)|no es un rumor
    no (?:puede ser|es justo|es normal|entiendo|(?:me )?puedo creer|me extrana)
""")


def without_idioms(folded: str) -> str:
    return _IDIOMS.sub(lambda idiom: " " * len(idiom[0]), folded)


def negated(folded: str, words: Sequence[Word], start: int, end: int) -> list[list[str]]:
    """For each negation between two offsets, the keys of the words that it governs."""
    scopes = []
    for negation in _NEGATION.finditer(folded, start, end):
        limit = min(end, negation.end() + _SCOPE)
        stop = _CLAUSE_END.search(folded, negation.end(), limit)
        scope = range(negation.end(), stop.start() if stop else limit)
        keys = [word.key for word in words if word.start in scope]
        scopes.append(keys[:1] if negation["short"] else keys)
    return scopes
