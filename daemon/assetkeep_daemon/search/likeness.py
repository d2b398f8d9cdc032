"""More assets like a given one: its copies, then what looks like it and is named like it."""

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.render.looks import likeness
from assetkeep_daemon.search.lexicon import Lexicon
from assetkeep_daemon.search.mirror import FAMILY, FILE_TYPES, Mirror
from assetkeep_daemon.search.neighbours import CLOSE, Neighbours, plainest
from assetkeep_daemon.search.postings import Array, as_array, as_bitmap, page_of, union

_SHORTLIST = 2000
_UNLIKE_LOOKS = 0.5
"""What two pictures score that merely have the same background and a subject in the middle."""
_LEAST = 0.3


def copies_of(mirror: Mirror, one: int) -> BitMap:
    """Files with the same bytes as it, or as one of its variants."""
    digests = mirror.columns["digest"]
    wanted = {digests.item(member) for member in mirror.variants.groups_of([one])[0]} - {0}
    return union([as_bitmap(np.flatnonzero(digests == digest)) for digest in wanted])


def alike(mirror: Mirror, lexicon: Lexicon | None, one: int, within: BitMap) -> dict[int, float]:
    """Scores from 0 to 1."""
    columns = mirror.columns
    phrase = mirror.names.phrases[mirror.names.phrase_of(np.array([one])).item()]
    look = mirror.looks_of(np.array([one]))[0]
    file_type = columns["file_type"][one]
    sources = [mirror.names.stems.postings[word] & within for word in phrase.split()]
    if len(sources) > 1:
        sources.insert(0, BitMap.intersection(*sources))
    if lexicon and (vector := lexicon.sums([phrase])[0]).any():
        neighbours = Neighbours(mirror, lexicon, within)
        sources += neighbours.holders(neighbours.of(vector, CLOSE))
    candidates = plainest(mirror, sources)
    if look.any():
        kin = mirror.facets.types.any_of(np.compress(FAMILY[file_type] == FAMILY, FILE_TYPES).tolist())
        drawn = within & mirror.drawn
        near = mirror.looks.shortlist(look.astype(np.float32), as_array((drawn & kin) or drawn), _SHORTLIST)
        candidates |= as_bitmap(near[page_of(-likeness(mirror.looks.rows[near], look.tobytes()), 0, 200)])
    ids = as_array(candidates)
    by_look = (likeness(mirror.looks_of(ids), look.tobytes()) - _UNLIKE_LOOKS).clip(0) / (1 - _UNLIKE_LOOKS)
    # A waveform says little of a sound.
    share = 0 if not look.any() else 0.15 if FILE_TYPES[file_type] == "audio" else 0.5
    scores = share * by_look**2 + (1 - share) * _by_name(mirror, lexicon, phrase, ids)
    scores[FAMILY[columns["file_type"][ids]] != FAMILY[file_type]] *= 0.6
    keep = scores >= _LEAST
    return dict(zip(ids[keep].tolist(), scores[keep].tolist(), strict=True))


def _by_name(mirror: Mirror, lexicon: Lexicon | None, phrase: str, ids: Array) -> Array:
    numbers, rows = np.unique(mirror.names.phrase_of(ids), return_inverse=True)
    phrases, words = mirror.names.phrases.of(numbers), set(phrase.split())
    others = [set(other.split()) for other in phrases]
    scores = np.array([len(words & other) / (len(words) * len(other) or 1) ** 0.5 for other in others])
    if lexicon and phrases:
        sums = lexicon.sums([phrase, *phrases])
        scores = np.maximum(scores, sums[1:] @ sums[0])
    return scores[rows]
