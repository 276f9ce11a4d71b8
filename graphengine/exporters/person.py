"""All that a space holds about one entity, as JSON Lines to hand to them."""

from typing import IO

from graphengine.exporters.archive import ARCHIVE_VERSION, encode, write_line
from graphengine.ingest.about import Dossier
from graphengine.model.facts import Entity
from graphengine.retrieve.view import View
from graphengine.stores.protocol import FactFilter


def write_person(view: View, entity: Entity, out: IO[str]) -> int:
    space = view.space
    dossier = Dossier(space, entity)
    # Facts from before a merge stand under the id that each name had then.
    earlier = space.links(mention_ids=[mention.id for mention in dossier.mentions], history=True)
    ids = {link.entity_id for link in earlier}
    ids = (ids - {other.id for other in view.entities(ids)}) | {entity.id}
    facts = space.facts(FactFilter(entity_ids=ids, history=True))

    write_line(out, {"graphengine": "about", "version": ARCHIVE_VERSION, "space": space.name})
    count = 0
    for records in ([entity], dossier.episodes(), facts, dossier.claims):
        for record in records:
            write_line(out, encode(record))
            count += 1
    write_line(out, {"end": {"rows": count}})
    return count
