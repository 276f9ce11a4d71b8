"""How facts and passages look in a terminal."""

from collections.abc import Sequence

from graphengine.interfaces.cli import layout
from graphengine.interfaces.wording import end, moment, speaker, start
from graphengine.model.facts import Fact
from graphengine.retrieve.search import Passage


def facts(rows: Sequence[Fact]) -> None:
    if rows:
        layout.table(
            ("Subject", "Relation", "Object", "From", "To", "Id"),
            ((f.subject, f.relation, f.object, start(f), end(f), f.id) for f in rows),
        )
    else:
        print("No facts.")


def passages(rows: Sequence[Passage], own_space: str) -> None:
    for passage in rows:
        standing = "corrected" if passage.corrected_by else "superseded"
        origin = (
            moment(passage.at),
            speaker(passage.speaker, passage.role),
            "" if passage.space == own_space else f"in {passage.space}",
            passage.episode_id,
            f"since {standing}" if passage.corrected_by or passage.superseded_by else "",
        )
        layout.quotation(origin, passage.text)
