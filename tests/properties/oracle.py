"""What is true on each day, by brute force. It shares no code with the timeline function.

It knows nothing of slots, intervals or versions: for one day, it asks of each claim whether any
other claim has closed it by then.
"""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from graphengine.model.ontology import Relation

RELATIONS = [
    Relation(name=cardinality, cardinality=cardinality)
    for cardinality in ("many_to_many", "many_to_one", "one_to_many", "one_to_one")
]


def day(number):
    return None if number is None else datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)


class Said(NamedTuple):
    """A claim whose times are whole days. A relation's name is its cardinality.

    It starts at `time`, ends just before it, holds (when said, so `time` is `at`), or is a range:
    during `[time, until)`.
    """

    kind: str
    subject: str
    relation: str
    object: str
    time: int
    until: int | None
    at: int
    seq: int

    @property
    def edge(self):
        return self.subject, self.relation, self.object

    @property
    def order(self):
        return self.time, self.kind != "ends", self.at, self.seq, self.object


def are_rivals(one, other):
    """Whether two different edges cannot both hold."""
    (subject, relation, object), (other_subject, other_relation, other_object) = one, other
    if one == other or relation != other_relation:
        return False
    one_object, one_subject = relation.endswith("_to_one"), relation.startswith("one_to_")
    return (one_object and subject == other_subject) or (one_subject and object == other_object)


def _closes(later, claim):
    if later.kind == "ends":
        return later.edge == claim.edge
    return are_rivals(later.edge, claim.edge)


def true_on(today, claims):
    """The edges that must be valid that day, and those that may be.

    The two differ only where the rules leave a choice: when something other than a range falls
    inside a range, or an edge is stated both as a range and with no end.
    """
    must, may = set(), set()
    for claim in claims:
        if claim.kind == "ends" or claim.time > today:
            continue
        since = [other for other in claims if other.order > claim.order and other.time <= today]
        closers = [other for other in since if _closes(other, claim)]
        if claim.kind == "during":
            is_possible = today < claim.until
            is_certain = all(other.kind == "during" for other in closers)
        else:
            is_possible = not closers
            is_certain = not any(
                other.kind == "during" and claim.time <= other.until <= today
                for other in claims
                if other.edge == claim.edge
            )
        if is_possible:
            may.add(claim.edge)
            if is_certain:
                must.add(claim.edge)
    return must, may


def check(intervals, claims, days):
    """`intervals` are (edge, start, end). One with no start comes of a lone end, and is ignored."""
    for today in days:
        moment = day(today) + timedelta(hours=12)
        valid = [
            edge
            for edge, start, end in intervals
            if start is not None and start <= moment and (end is None or moment < end)
        ]
        must, may = true_on(today, claims)
        assert must <= set(valid) <= may, f"on day {today}"
