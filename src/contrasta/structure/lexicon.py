"""Spanish words that mark attribution, debunking and vagueness. Patterns match folded text."""

from contrasta.text.folding import any_of

ATTRIBUTION = any_of("""
    segun|de acuerdo con|dij(?:o|eron)|dicho|dice|sostuvo|sostiene|advirtio|advierte|anadio|anade
    (?:afirm|asegur|declar|explic|inform|senal|indic|anunci|confirm|detall)(?:o|a|an|aron|ado)
    (?:agreg|apunt|coment|destac|precis|subray|report|manifest|expres|aclar)(?:o|aron|ado)
""")

DEBUNKING = any_of("""
    bulos?|patranas?|fake news|noticias? falsas?|desinformacion|montaje|infundi?[oa]\\w*
    (?:es|son|era|resulto(?: ser)?) (?:\\w+mente )?(?:fals[oa]s?|mentira|enganos[oa]|un invento)
    falsamente|erroneamente|se trata de una? (?:falsedad|mentira|engano)|nada mas lejos
    no (?:es|son|era) (?:ciert[oa]s?|verdad|real(?:es)?)|sin (?:aportar )?(?:pruebas|fundamento)
    no (?:hay|existen?) (?:ninguna )?(?:pruebas?|evidencias?|constancia)
    carece de (?:base|fundamento)
""")

ENDORSEMENT = any_of("""
    como bien \\w+|(?:tiene|tenia|lleva)n? (?:toda la )?razon|con (?:toda (?:la )?)?razon
    acertadamente|con acierto|no le falta(?:ba)? razon|y (?:asi es|asi fue|es verdad|es cierto)
    (?:estoy|estamos) de acuerdo|sabias palabras
""")
