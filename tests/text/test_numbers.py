from hypothesis import example, given
from hypothesis import strategies as st

from contrasta.text.terms import words_of


@given(st.lists(st.sampled_from(["0", "5", "360", "50", " ", ".", ",", "'"])).map("".join))
@example("0 360")
@example("0,360.50")
def test_any_run_of_figures_is_read(text):
    assert all(word.is_number for word in words_of(text))
