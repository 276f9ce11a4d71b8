"""Documents that get edited: episodes that share a `source` are versions of one text."""

from graphengine.model.claims import DISTINCT_FROM, SAME_AS, Statement
from graphengine.model.episodes import Episode
from graphengine.model.names import edge_of
from graphengine.model.periods import TICK, Period, micros
from graphengine.stores.protocol import EpisodeFilter, SpaceReader


def adjacent_versions(
    space: SpaceReader, episode: Episode
) -> tuple[Episode | None, Episode | None]:
    """The versions just before and just after it."""
    if episode.source is None:
        return None, None

    def versions(said: Period, limit: int | None, newest_first: bool = False) -> list[Episode]:
        where = EpisodeFilter(sources=[episode.source or ""], kinds=["text"], said=said)
        return space.episodes(where, limit=limit, newest_first=newest_first)

    nearby = [
        *versions(Period(end=episode.at), 1, newest_first=True),
        *versions(Period.instant(episode.at), None),
        *versions(Period(start=episode.at + TICK), 1),
    ]
    earlier = [one for one in nearby if one.order < episode.order]
    later = [one for one in nearby if one.order > episode.order]
    return earlier[-1] if earlier else None, later[0] if later else None


def dropped_statements(
    old: list[Statement], previous: Episode, new: list[Statement], episode: Episode
) -> list[Statement]:
    """An end for each thing that the previous version held, and this one no longer states."""
    still_stated = {edge_of(statement) for statement in new}
    now = micros(episode.at)
    return [
        Statement(
            subject=statement.subject,
            relation=statement.relation,
            object=statement.object,
            kind="retracts" if statement.start and statement.start.bounds[0] > now else "ends",
            exclusive=statement.exclusive,
            relies_on=(previous.id, *statement.relies_on),
        )
        for statement in old
        if statement.kind in ("starts", "holds", "during")
        and statement.relation not in (SAME_AS, DISTINCT_FROM)
        and (statement.end.bounds[1] > now if statement.end else statement.kind != "during")
        and edge_of(statement) not in still_stated
    ]
