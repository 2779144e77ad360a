"""The matcher's labels."""

import numpy as np
import pytest

from contrasta.lab.matcher import labelled
from contrasta.lab.matcher.alignment import edits_between
from contrasta.lab.matcher.material import is_frozen
from contrasta.matching.hoaxes import edited


@pytest.mark.parametrize(
    ("headline", "hoax"),
    [
        ("No, Olmo no cobra ni un euro: es un bulo", "Olmo cobra y un euro"),
        ("Sí hay trenes, pese a lo que dice Olmo", "no hay trenes"),
        ("Hay trenes el lunes", "Hay trenes no el lunes"),
    ],
)
def test_edits_give_back_the_hoax(headline, hoax):
    assert edited(headline, edits_between(headline, hoax)) == hoax


def test_a_hoax_in_other_words_has_no_edits():
    assert edits_between("No, Olmo no cobra", "Olmo factura") is None


def test_a_claim_is_frozen_however_it_is_typed():
    claims = [case[0].claim for case in labelled.written_cases()]
    frozen = list(map(is_frozen, claims))
    assert frozen == [is_frozen(f" «{claim.upper()}». ") for claim in claims]
    assert 0.28 < np.mean(frozen) < 0.39
