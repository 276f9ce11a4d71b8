"""Short ways to build the rows that the store tests write."""

import math
import struct
from datetime import UTC, datetime, timedelta

from graphengine.model.claims import Claim, Mention
from graphengine.model.episodes import Chunk, Episode, Job, Tombstone, Vector
from graphengine.model.facts import Evidence, Fact, Link, Settings
from graphengine.model.periods import Period
from graphengine.stores.protocol import ROW_TYPES, EpisodeFilter

ANY = EpisodeFilter()


def day(number):
    """Days after the start of 2020, for both valid and system time. `None` stays open."""
    return None if number is None else datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)


def days(start, end):
    return Period(start=day(start), end=day(end))


def direction(degrees):
    """A unit vector: the cosine of two is that of the angle between them."""
    return struct.pack(
        "<4f", math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0, 0
    )


def episode(id, at=0, recorded=0, **fields):
    defaults = {"space": "elsewhere", "text": f"text of {id}", "recorded_at": day(recorded)}
    return Episode(id=id, at=at if isinstance(at, datetime) else day(at), **defaults | fields)


def passage(id, text, degrees=0, **fields):
    """An episode with one chunk, whose terms are its words, and that chunk's vector."""
    return [
        episode(id, text=text, **fields),
        Chunk(episode_id=id, start=0, end=len(text), terms=tuple(text.split())),
        Vector(episode_id=id, start=0, data=direction(degrees)),
    ]


def mention(name):
    return name and Mention(name=name)


def claim(id, subject="Ada", object="Oslo", at=0, recorded=0, expired=None, **fields):
    defaults = {"relation": "lives_in", "episode_id": "e", "kind": "starts", "author": "user"}
    return Claim(
        id=id,
        subject=mention(subject),
        object=mention(object),
        at=day(at),
        arrived_at=day(recorded),
        recorded_at=day(recorded),
        expired_at=day(expired),
        **defaults | fields,
    )


def link(name, entity_id, recorded=0, expired=None, **fields):
    defaults = {"entity_name": entity_id, "entity_type": "", "keys": (f"key of {name}",)}
    return Link(
        mention=mention(name),
        entity_id=entity_id,
        recorded_at=day(recorded),
        expired_at=day(expired),
        **defaults | fields,
    )


def fact(id, subject="ada", object="oslo", valid=(0, None), recorded=0, expired=None, **fields):
    """Its entities' ids are their names."""
    defaults = {
        "space": "elsewhere",
        "relation": "lives_in",
        "text": f"text of {id}",
        "author": "user",
        "valid_at": day(valid[0]),
        "invalid_at": day(valid[1]),
    }
    return Fact(
        id=id,
        subject=subject,
        subject_id=subject,
        object=object,
        object_id=object,
        recorded_at=day(recorded),
        expired_at=day(expired),
        **defaults | fields,
    )


def evidence(fact_id, episode_id, recorded=0, expired=None, role="supports", claim_id=None):
    return Evidence(
        fact_id=fact_id,
        claim_id=claim_id or f"claim of {episode_id}",
        episode_id=episode_id,
        role=role,
        recorded_at=day(recorded),
        expired_at=day(expired),
    )


def one_of_each(word="word"):
    """A row of every type, with the word wherever a user's text can go."""
    return [
        Settings(document=f'{{"note": "{word}"}}', recorded_at=day(0)),
        *passage("e", word, speaker=word, thread=word, source=word, metadata={word: word}),
        Tombstone(id_hash="gone"),
        claim("c", object=word, relies_on=("e",)),
        link(word, word),
        fact("f", object=word, text=word),
        evidence("f", "e", claim_id="c"),
        Job(episode_id="e", cause=word),
    ]


def put(store, space, *rows):
    """Write rows, or lists of rows, and return the space's reader."""
    flat = [row for item in rows for row in (item if isinstance(item, list) else [item])]
    store.write(space, lambda writer: writer.insert(flat))
    return store.space(space)


def inside(space, row):
    """The row as the space gives it back."""
    return row.model_copy(update={"space": space}) if hasattr(row, "space") else row


def dumped(reader, kind, limit=100):
    rows, cursor = reader.dump(kind, None, limit)
    while cursor is not None:
        page, cursor = reader.dump(kind, cursor, limit)
        rows += page
    return rows


def everything(reader):
    return [row for kind in ROW_TYPES for row in dumped(reader, kind)]


def ids(rows):
    return [row.id for row in rows]


def found(hits):
    return [hit.episode.id for hit in hits]
