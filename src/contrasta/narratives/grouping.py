"""Wordings in groups, kept up to date as some come and go.

A near-copy follows the first wording that it copies, and the rest, the leaders, are joined by
average linkage. A leader left alone may then lean on a member of a larger group. Each step depends
on which wordings there are, and not on when each came.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from contrasta.matching.network import DIMENSIONS
from contrasta.matching.postings import Array
from contrasta.narratives.affinity import CERTAIN, Affinities, Table
from contrasta.narratives.linkage import clusters
from contrasta.narratives.wording import is_bare

JOINS = 0.3
"""The mean affinity from which two groups are one."""
_CORE = 0.2
"""The mean strict affinity from which two wordings need no others to vouch for them."""
_LEANS, _LARGE = 0.5, 3
"""The affinity that a lone wording needs to one member of a group, and that group's least size."""
_NO_LINKS: tuple[Array, Array] = (np.zeros(0, np.int32), np.zeros(0, np.int16))

Reader = Callable[[Sequence[int]], Sequence[bytes]]
"""From the keys of some wordings to their eight-bit vectors."""


@dataclass(slots=True)
class Place:
    """Where a wording stands. It is all that a grouping needs in order to carry on."""

    terms: bytes
    follows: int | None = None
    leans_on: int | None = None
    group: int | None = None
    """The key of one of its group's leaders."""
    vector: bytes | None = None
    """Read when it first leads."""

    @property
    def standing(self) -> tuple[int | None, int | None, int | None]:
        return self.follows, self.leans_on, self.group


class Grouping:
    def __init__(self, models: Affinities, places: dict[int, Place] | None = None) -> None:
        self._models = models
        self.places = places or {}

    def groups(self) -> dict[int, list[int]]:
        groups = defaultdict(list)
        for key, place in self.places.items():
            groups[key if place.group is None else place.group].append(key)
        return dict(groups)

    def parts(self, group: Sequence[int]) -> list[list[int]]:
        """A group, parted where it hangs on a subject alone, such as one name.

        Cores form under the strict affinity, and never on one word. Each then joins a larger one,
        of two leaders at least, if the broad affinity allows: a loose retelling needs a claim that
        is known to go round.
        """
        places = self.places
        leaders = sorted(
            k for k in group if places[k].follows is None and places[k].leans_on is None
        )
        if len(leaders) < 2:
            return [list(group)]
        rows, table = np.arange(len(leaders)), Table([places[key].terms for key in leaders])
        vectors = _vectors([places[key] for key in leaders])
        strict = dict.fromkeys(rows.tolist(), _NO_LINKS)
        for row, others, scores in table.links(rows, vectors, self._models.strict):
            is_enough = table.terms_in_common(row, others) > 1
            strict[row] = others[is_enough], scores[is_enough]
        cores = clusters(strict, len(leaders), round(_CORE * CERTAIN))
        if len(cores) == 1:
            return [list(group)]
        cores.sort(key=lambda core: (-len(core), min(core)))
        sizes, owner = np.array(list(map(len, cores))), np.zeros(len(leaders), int)
        for number, core in enumerate(cores):
            owner[core] = number
        is_host, homes = np.zeros(len(cores), bool), dict[int, int]()
        for number, core in enumerate(cores):
            sums = np.zeros(len(cores))
            if is_host.any():
                for _, others, scores in table.links(np.array(core), vectors, self._models.broad):
                    sums += np.bincount(owner[others], scores, len(cores))
            means = is_host * sums / (sizes * len(core))
            home = int(means.argmax()) if means.max() >= JOINS * CERTAIN else number
            is_host[number] = home == number and len(core) > 1
            homes |= {leaders[row]: home for row in core}
        parts = defaultdict(list)
        for key in group:
            leant = places[leader := self.leader_of(key)].leans_on
            parts[homes[leader if leant is None else leant]].append(key)
        return list(parts.values())

    def leader_of(self, key: int) -> int:
        while (follows := self.places[key].follows) is not None:
            key = follows
        return key

    def update(
        self, added: Mapping[int, bytes], removed: Collection[int], read: Reader
    ) -> set[int]:
        """Add wordings, by key and terms, and remove others. It gives those whose place changed."""
        places = self.places
        before = {key: place.standing for key, place in places.items()}
        led = {
            key: place.group if place.leans_on is None else key
            for key, place in places.items()
            if place.follows is None
        }
        for key in removed:
            places.pop(key, None)
        new = {key: Place(terms) for key, terms in added.items() if key not in places}
        places |= new
        keys = sorted(places)
        orphans = {
            key for key in keys if (on := places[key].follows) is not None and on not in places
        }
        self._follow(keys, {*new, *orphans})
        leaders = [key for key in keys if places[key].follows is None]
        unread = [key for key in leaders if places[key].vector is None]
        for key, vector in zip(unread, read(unread), strict=True):
            places[key].vector = vector
        self._join(leaders, led)
        for place in map(places.__getitem__, leaders):
            if place.leans_on is not None:
                place.group = places[place.leans_on].group
        for place in map(places.__getitem__, keys):
            if place.follows is not None:
                place.leans_on, place.group = None, places[place.follows].group
        return {key for key in keys if before.get(key) != places[key].standing}

    def _follow(self, keys: list[int], unsettled: set[int]) -> None:
        rows = np.flatnonzero([key in unsettled for key in keys])
        if not len(rows):
            return
        row_of = {key: row for row, key in enumerate(keys)}
        follows = (None if key in unsettled else self.places[key].follows for key in keys)
        first = np.array([row if on is None else row_of[on] for row, on in enumerate(follows)])
        table = Table([self.places[key].terms for key in keys])
        for row, copies in table.near_copies(rows, np.array(list(map(is_bare, keys)))):
            first[row] = copies.min(initial=row)
            first[copies] = np.minimum(first[copies], row)
        for key, row in zip(keys, first.tolist(), strict=True):
            self.places[key].follows = None if keys[row] == key else keys[row]

    def _join(self, leaders: list[int], led: Mapping[int, int | None]) -> None:
        """Work out again only the groups that a change can reach.

        Two groups can exchange members only if some link between them reaches `JOINS`. So those
        that changed are worked out with all that they have such a link to, until none is left out.
        """
        places = [self.places[key] for key in leaders]
        old: dict[int | None, list[int]] = defaultdict(list)
        for row, key in enumerate(leaders):
            old[led.get(key)].append(row)
        gone = led.keys() - leaders
        shrunk = {led[key] for key in gone}
        shrunk |= {key for key in leaders if self.places[key].leans_on in gone}
        intact = {
            tuple(rows) for group, rows in old.items() if not (group is None or group in shrunk)
        }
        changed = [row for group in (None, *shrunk) for row in old.get(group, ())]
        if not changed:
            return
        table = Table([place.terms for place in places])
        vectors, least = _vectors(places), round(JOINS * CERTAIN)
        links: dict[int, tuple[Array, Array]] = {}

        def link(rows: list[int]) -> None:
            links.update(dict.fromkeys(rows, _NO_LINKS))
            found = table.links(np.array(rows), vectors, self._models.broad)
            links.update((row, (others, scores)) for row, others, scores in found)

        def left_out(rows: list[int]) -> list[int]:
            is_near = np.zeros(len(leaders), bool)
            for others, scores in map(links.__getitem__, rows):
                is_near[others[scores >= least]] = True
            near = {
                led[leaders[row]] for row in np.flatnonzero(is_near).tolist() if row not in links
            }
            return [row for group in near for row in old[group]]

        link(changed)
        reached = left_out(changed)
        while True:
            link(reached)
            groups = [tuple(sorted(rows)) for rows in clusters(links, len(leaders), least)]
            if not (
                reached := left_out([r for rows in groups if rows not in intact for r in rows])
            ):
                break
        for rows in groups:
            for row in rows:
                places[row].leans_on, places[row].group = None, leaders[rows[0]]
        sizes = Counter(place.group for place in places if place.leans_on is None)
        is_large = np.array([p.leans_on is None and sizes[p.group] >= _LARGE for p in places])
        for (row,) in (rows for rows in groups if len(rows) == 1):
            others, scores = links[row]
            if (best := (scores := scores * is_large[others]).max(initial=0)) >= _LEANS * CERTAIN:
                places[row].leans_on = leaders[others[scores == best].min()]


def _vectors(places: Sequence[Place]) -> Array:
    joined = b"".join(place.vector or b"" for place in places)
    return np.frombuffer(joined, np.int8).reshape(-1, DIMENSIONS)
