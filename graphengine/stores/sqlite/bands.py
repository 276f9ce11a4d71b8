"""Finding the intervals that overlap a period with an ordinary index.

Each interval is filed in a band by its length. One that overlaps a period cannot have started more
than its band's greatest length before it, so each band is one short range of an index on
`(band, start)`, however long the timeline is. Expired rows move to a band of their own.
"""

from bisect import bisect_left

from graphengine.model.periods import DOOM

EXPIRED = -1
# From a second to 35 years, each 32 times the last. Band 7 takes the rest, and open intervals.
_LENGTHS = tuple(2**bits for bits in range(20, 51, 5))
_LIVE = [*enumerate(_LENGTHS), (len(_LENGTHS), None)]


def band(start: int, stop: int, expired: int) -> int:
    return bisect_left(_LENGTHS, stop - start) if expired == DOOM else EXPIRED


def _table(bands: list[tuple[int, int | None]]) -> str:
    rows = ", ".join(f"({number}, {length or 'NULL'})" for number, length in bands)
    return f"(VALUES {rows}) AS b"


LIVE_BANDS = _table(_LIVE)
ALL_BANDS = _table([*_LIVE, (EXPIRED, None)])


def in_band(table: str, start: str, stop: str) -> str:
    """The rows of band `b` that can overlap `[start, stop)`."""
    return (
        f"{table}.band = b.column1 AND {table}.start < {stop}"
        f" AND {table}.start >= coalesce({start} - b.column2, {-DOOM})"
    )
