"""Finding the intervals that overlap a period with an ordinary index.

Each interval is filed in a band by its length. One that overlaps a period cannot have started more
than its band's greatest length before it, so each band is one short range of an index on
`(band, start)`, however long the timeline is. Expired rows move to a band of their own.
"""

from bisect import bisect_left
from functools import cache

from graphengine.model.periods import DOOM

# Bands 0 to 6 hold up to these lengths: from a second to 35 years, each 32 times the last.
_LENGTHS = tuple(2**bits for bits in range(20, 51, 5))
EXPIRED, _LONGER, _UNENDED = -1, 7, 8


def band(start: int, stop: int, expired: int) -> int:
    if expired != DOOM:
        return EXPIRED
    return _UNENDED if stop == DOOM else bisect_left(_LENGTHS, stop - start)


@cache
def bands(*, with_expired: bool = False, by_bounds: bool = False) -> str:
    """A table `b` of the bands, and how far before a period to look in each (NULL: all the way).

    `by_bounds` is for intervals with a bound in the period: an unended one must start there.
    """
    lookbacks = [*enumerate(_LENGTHS), (_LONGER, "NULL"), (_UNENDED, 0 if by_bounds else "NULL")]
    if with_expired:
        lookbacks.append((EXPIRED, "NULL"))
    return f"(VALUES {', '.join(f'({number}, {length})' for number, length in lookbacks)}) AS b"


def in_band(table: str, start: str, stop: str) -> str:
    """The rows of band `b` that can overlap `[start, stop)`."""
    return (
        f"{table}.band = b.column1 AND {table}.start < {stop}"
        f" AND {table}.start >= coalesce({start} - b.column2, {-DOOM})"
    )
