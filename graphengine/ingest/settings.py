"""A space's rules: reading them, and recording a new version."""

from functools import cache

from graphengine.errors import EmbedderMismatchError
from graphengine.ingest.derive import Change, derive
from graphengine.language.relations import builtin_relations
from graphengine.model.facts import Settings
from graphengine.model.ontology import Ontology, Relation
from graphengine.model.rules import Rules, parse_rules
from graphengine.stores.protocol import ClaimFilter, SpaceReader, SpaceWriter


@cache
def default_rules() -> Rules:
    return Rules(builtin=builtin_relations())


def read_rules(space: SpaceReader) -> Rules:
    stored = space.settings()
    return parse_rules(stored[-1].document) if stored else default_rules()


def rules_in(space: SpaceWriter) -> Rules:
    """The rules, which a space's first write records."""
    if stored := space.settings():
        return parse_rules(stored[-1].document)
    space.insert([Settings(document=default_rules().document, recorded_at=space.time)])
    return default_rules()


def change_rules(space: SpaceWriter, old: Rules, new: Rules) -> Rules:
    """Record the new version, and derive again the relations that it changes."""
    if new.document != old.document:
        space.insert([Settings(document=new.document, recorded_at=space.time)])
        if changed := changed_relations(old.ontology, new.ontology):
            derive(space, new.ontology, Change(moved=space.claims(ClaimFilter(relations=changed))))
    return new


def changed_relations(old: Ontology, new: Ontology) -> set[str]:
    def effect(relation: Relation) -> tuple[object, ...]:
        return relation.cardinality, relation.symmetric, relation.template

    return {one.name for one in (*old, *new) if effect(old[one.name]) != effect(new[one.name])}


def check_embedder(rules: Rules, name: str, space: str) -> None:
    if rules.embedder not in (None, name):
        raise EmbedderMismatchError(
            f"The vectors in space {space!r} were made by the embedder {rules.embedder!r}, and "
            f"cannot be compared with those of {name!r}. Open it with that embedder, or run "
            "`reprocess` to embed everything again with this one."
        )
