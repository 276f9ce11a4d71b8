"""The core of every write: claims in, links and facts brought up to date."""

from graphengine.ingest.derive import Change, derive
from graphengine.ingest.links import relink
from graphengine.model.claims import Claim
from graphengine.model.ontology import Ontology
from graphengine.stores.protocol import SpaceWriter


def record_claims(
    space: SpaceWriter, ontology: Ontology, added: list[Claim], removed: list[Claim] | None = None
) -> None:
    change = Change(list({claim.id: claim for claim in added}.values()), removed or [])
    if change.added or change.removed:
        space.expire(change.removed)
        space.insert(change.added)
        relink(space, change)
        derive(space, ontology, change)
