"""Spanish words that mark attribution and endorsement. Patterns match folded text."""

from contrasta.text.folding import any_of

ATTRIBUTION = any_of("""
    segun|de acuerdo con|dij(?:o|eron)|dicho|dice|sostuvo|sostiene|advirtio|advierte|anadio|anade
    (?:afirm|asegur|declar|explic|inform|senal|indic|anunci|confirm|detall)(?:o|a|an|aron|ado)
    (?:agreg|apunt|coment|destac|precis|subray|report|manifest|expres|aclar)(?:o|aron|ado)
""")

ENDORSEMENT = any_of("""
    como bien \\w+|(?:tiene|tenia|lleva)n? (?:toda la )?razon|con (?:toda (?:la )?)?razon
    acertadamente|con acierto|no le falta(?:ba)? razon|y (?:asi es|asi fue|es verdad|es cierto)
    (?:estoy|estamos) de acuerdo|sabias palabras
""")
