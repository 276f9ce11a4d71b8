"""What the tests of `Memory` share."""

import threading
from pathlib import Path

from graphengine.stores.protocol import ROW_TYPES, dump_all
from tests.fakes import RuleExtractor

PATIENCE = 120


class Gate(RuleExtractor):
    """Holds the worker inside a batch until it is opened."""

    def __init__(self):
        self.entered, self.opened = threading.Event(), threading.Event()

    def extract(self, readings, ontology):
        self.entered.set()
        assert self.opened.wait(PATIENCE)
        return super().extract(readings, ontology)


def objects(facts):
    return [fact.object for fact in facts]


def spans(facts):
    """Each fact's object, first day and exclusive last day."""

    def day(moment):
        return moment and moment.date().isoformat()

    return [(fact.object, day(fact.valid_at), day(fact.invalid_at)) for fact in facts]


def reader(memory):
    return memory._session.store.space(memory.space)


def settled(memory):
    """The system time once all has been read. A server's clock may differ from ours."""
    memory.flush(PATIENCE)
    return reader(memory).last_time()


def rows(memory):
    """Everything that the store holds for the space."""
    return sorted(repr(row) for kind in ROW_TYPES for row in dump_all(reader(memory), kind))


def traces(memory, db, word):
    """The rows, and for a file also the files, that still hold the word."""
    files = [] if "://" in db else Path(db).parent.glob(f"{Path(db).name}*")
    return [row for row in rows(memory) if word.lower() in row.lower()] + [
        path.name for path in files if word.lower().encode() in path.read_bytes().lower()
    ]
