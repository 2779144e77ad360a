"""The index finds what comparing with every fact-check would."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from contrasta.matching.index import Index, Reach
from contrasta.matching.keys import quantised
from contrasta.matching.network import DIMENSIONS
from contrasta.matching.postings import Postings
from contrasta.text.terms import TERM_IDS

TERMS = st.sets(st.sampled_from([0, 1, 2, 7, 900, TERM_IDS - 1]), min_size=1).map(sorted)


@given(st.lists(TERMS, max_size=6), TERMS)
def test_postings_say_which_entry_holds_which_term(entries, query):
    ids = np.array([term for entry in entries for term in entry], np.int32)
    postings = Postings(ids, np.array(list(map(len, entries)), np.int64))
    found, chosen = postings.of(np.array(query)), np.arange(len(entries))[::2]
    holds = np.array([[term in entry for entry in entries] for term in query], bool)
    expected = holds * found.weights[:, None]
    np.testing.assert_allclose(found.sums(), expected.sum(axis=0), rtol=1e-5)
    np.testing.assert_array_equal(found.table(chosen), expected[:, chosen])


def test_sifting_a_large_store_by_signs_keeps_the_near_vectors():
    rng, count = np.random.default_rng(0), 60_000
    vectors = rng.normal(size=(count, DIMENSIONS)).astype(np.float32) / DIMENSIONS**0.5
    numbers = np.arange(count)
    index = Index(numbers, numbers, np.zeros(2 * count, int), b"", quantised(vectors).tobytes())
    for row in range(1, 60, 2):
        query = 0.6 * vectors[row] + 0.8 * vectors[-row]
        for allowed, expected in ((None, {row, count - row}), (numbers < count / 2, {row})):
            assert {
                found for _, found in index.by_meaning(query, Reach(5, 0.4), allowed)
            } == expected
