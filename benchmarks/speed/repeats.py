"""Fills a space in bulk by repeating turns that the real models have read once."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np

from graphengine import Episode, Period, Statement
from graphengine.ingest.recording import record_claims
from graphengine.ingest.settings import change_rules, rules_in
from graphengine.language.embedding import DEFAULT_MODEL
from graphengine.model.base import digest
from graphengine.model.claims import Claim
from graphengine.model.episodes import Chunk, Vector
from graphengine.stores import open_store
from graphengine.stores.protocol import ClaimFilter, EpisodeFilter, Row, SpaceWriter, dump_all

# A repeat's vector has a cosine of about 0.9 to its original's, so no two are alike.
_NOISE = 0.025


class Original(NamedTuple):
    """A turn, with what the models made of it."""

    episode: Episode
    passages: list[tuple[Chunk, np.ndarray]]
    statements: list[Statement]


@cache
def originals(db: str, space: str) -> list[Original]:
    with closing(open_store(db)) as store:
        reader, passages, said = store.space(space), defaultdict(list), defaultdict(list)
        chunks = {(one.episode_id, one.start): one for one in dump_all(reader, Chunk)}
        for one in dump_all(reader, Vector):
            vector = np.frombuffer(one.data, "<f4")
            passages[one.episode_id].append((chunks[one.episode_id, one.start], vector))
        for claim in reader.claims(ClaimFilter()):
            fields = {name: getattr(claim, name) for name in Statement.model_fields}
            said[claim.episode_id].append(Statement(**fields | {"relies_on": ()}))
        episodes = reader.episodes(EpisodeFilter())
    return [Original(one, passages[one.id], said[one.id]) for one in episodes]


def repeat(turns: Sequence[Original], times: dict[int, datetime], space: SpaceWriter) -> None:
    """Say the turn of each index again at its time. Its facts are derived as in any write."""
    rules = rules_in(space)
    change_rules(space, rules, rules.but(embedder=DEFAULT_MODEL))
    dice, now = np.random.default_rng(min(times)), space.time
    rows: list[Row] = []
    claims = []
    for index, at in times.items():
        original, key = turns[index % len(turns)], digest(space.name, index)
        own = {"id": key, "at": at, "seq": index + 1, "recorded_at": now}
        rows.append(episode := original.episode.model_copy(update=own))
        for chunk, vector in original.passages:
            blurred = vector + _NOISE * dice.standard_normal(len(vector), np.float32)
            data = (blurred / np.linalg.norm(blurred)).astype("<f4").tobytes()
            rows.append(chunk.model_copy(update={"episode_id": key}))
            rows.append(Vector(episode_id=key, start=chunk.start, data=data))
        days = timedelta(days=(at - original.episode.at).days)
        claims += [
            Claim.of(_later(one, days), episode, "repeat", now) for one in original.statements
        ]
    space.insert(rows)
    record_claims(space, rules.ontology, claims)


def _later(statement: Statement, by: timedelta) -> Statement:
    def moved(unit: Period | None) -> Period | None:
        return unit and unit.model_copy(update={"start": unit.start + by, "end": unit.end + by})

    if not (statement.start or statement.end):
        return statement
    return statement.model_copy(
        update={"start": moved(statement.start), "end": moved(statement.end)}
    )
