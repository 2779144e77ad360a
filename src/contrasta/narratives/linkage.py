"""Average linkage on a sparse graph, by chains of nearest neighbours."""

from collections.abc import Mapping

import numpy as np

from contrasta.matching.postings import Array

Links = Mapping[int, tuple[Array, Array]]
"""For each point, the others that it is linked to and the scores. A missing link scores 0."""


def clusters(links: Links, size: int, least: int) -> list[list[int]]:
    """Join the points of `links`, all below `size`, while two groups' mean score reaches `least`.

    Sums are exact and ties go to the lowest point, so the result has no order of work in it.
    """
    owner = np.full(size, -1, np.int32)
    owner[list(links)] = list(links)
    sizes = np.ones(size)
    members = {point: [point] for point in links}
    rows = dict(links)
    finished: list[list[int]] = []

    def nearest(group: int) -> int | None:
        others, scores = rows[group]
        others = owner[others]
        is_open = (others >= 0) & (others != group)
        others, places = np.unique(others[is_open], return_inverse=True)
        if sizes[group] > 1:  # Keeping the sums for every point would take more memory.
            rows[group] = others, (sums := np.bincount(places, scores[is_open], len(others)))
        else:
            sums = np.bincount(places, scores[is_open], len(others))
        means = sums / (sizes[others] * sizes[group])
        return int(others[means.argmax()]) if len(means) and means.max() >= least else None

    for first in links:
        while first in members:
            chain = [first]
            while chain:
                other = nearest(group := chain[-1])
                if other is None:  # No merger of others can bring them any nearer.
                    finished.append(members.pop(chain.pop()))
                    owner[finished[-1]] = -1
                    del rows[group]
                elif chain[-2:-1] != [other]:
                    chain.append(other)
                else:
                    low, high = sorted((chain.pop(), chain.pop()))
                    owner[members[high]] = low
                    members[low] += members.pop(high)
                    sizes[low] += sizes[high]
                    one, two = rows[low], rows.pop(high)
                    rows[low] = np.append(one[0], two[0]), np.append(one[1], two[1])
                    chain = chain or [low]
    return finished
