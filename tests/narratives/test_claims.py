"""The claim that is chosen for a group of wordings."""

from contrasta.narratives import models
from contrasta.narratives.claims import claim_of
from contrasta.narratives.wording import Wording

TOLL = "El Ayuntamiento cobrará un peaje de 5 euros por cruzar el puente de Torrealba."
RETOLD = "Ponen peaje en el puente."
PREAMBLE = "Visto en el grupo del barrio: "


def claim(*texts):
    return claim_of([Wording((text,)) for text in texts], models.shipped().matcher)


def test_a_preamble_that_many_share_is_no_part_of_the_claim():
    others = (RETOLD, "Cobrarán por cruzar.", "Son 5 euros en Torrealba.")
    assert claim(TOLL, *(PREAMBLE + text for text in (TOLL, *others))) == TOLL


def test_what_nobody_has_left_out_stays():
    assert claim(f"Villasoto: {TOLL}") == f"Villasoto: {TOLL}"
