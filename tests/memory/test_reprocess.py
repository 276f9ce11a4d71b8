"""Reading old episodes again, and the embedder that a space was made with."""

import pytest

from graphengine import EmbedderMismatchError, Mention, ModelError
from tests.fakes import HashEmbedder, RuleExtractor, unit
from tests.memory.helpers import objects, reader, rows, settled, spans


class Improved(RuleExtractor):
    """It dates every statement, and knows that "Christiania" was Oslo."""

    name = "rules/2"

    def extract(self, readings, ontology):
        return [list(map(self._improved, found)) for found in super().extract(readings, ontology)]

    def _improved(self, statement):
        name = statement.object.name.replace("Christiania", "Oslo")
        changes = {"object": Mention(name=name), "start": unit("2010")}
        return statement.model_copy(update=changes)


class Missing(HashEmbedder):
    def load(self):
        raise OSError("no such model")


def test_what_differs_becomes_a_new_version_in_system_time(memory, open_memory):
    memory.add("holds Ada lives_in Christiania", at="2020")
    memory.add_fact("Ada", "likes", "tea", valid_at="2021")
    before, old = settled(memory), memory.timeline()
    memory.close()
    improved = open_memory(extractor=Improved())
    assert improved.reprocess() == 2
    assert spans(improved.timeline()) == [("Oslo", "2010-01-01", None), ("tea", "2021-01-01", None)]
    assert improved.timeline(known_at=before) == old and improved.timeline()[1] == old[1]
    assert not improved.entities("Christiania") and improved.entities(
        "Christiania", known_at=before
    )


def test_the_same_stages_again_change_nothing(memory):
    memory.add_many(["holds Ada lives_in Oslo", "holds they lives_in Riga", "Small talk"])
    settled(memory)
    stored = rows(memory)
    assert memory.reprocess() == 3
    settled(memory)
    assert rows(memory) == stored


def test_retractions_and_merges_survive_another_extractor(memory, open_memory):
    memory.add_many(["holds Bob likes tea", "holds Robert likes figs"])
    memory.retract(memory.facts("Bob")[0].id)
    memory.merge("Robert", "Bob")
    memory.close()
    improved = open_memory(extractor=Improved())
    improved.reprocess()
    assert spans(improved.timeline("Bob")) == [("figs", "2010-01-01", None)]


def test_another_embedder_is_refused_until_reprocess(memory, open_memory):
    episode_id = memory.add("holds Ada likes tea")
    settled(memory)
    other = open_memory(embedder=HashEmbedder(8))
    for call in (other.add, other.search, other.ask, other.context):
        with pytest.raises(EmbedderMismatchError, match=r"hash/32.*hash/8.*reprocess"):
            call("tea")
    assert objects(other.facts()) == ["tea"] and other.status().episodes == 1

    # The first memory's worker still runs, and must leave these to the new embedder.
    other.reprocess()
    assert other.search("tea").passages and other.status().embedder == "hash/8"
    assert [len(vector.data) for vector in reader(other).vectors([episode_id])] == [8 * 4]
    with pytest.raises(EmbedderMismatchError):
        memory.search("tea")


def test_an_embedder_that_cannot_load_costs_no_vectors(memory, open_memory):
    memory.add("holds Ada likes tea")
    settled(memory)
    stored = rows(memory)
    with pytest.raises(ModelError, match="no such model"):
        open_memory(embedder=Missing(8)).reprocess()
    assert rows(memory) == stored


def test_a_worker_with_another_embedder_leaves_the_queue_alone(memory, open_memory):
    memory.add("holds Ada likes tea")
    settled(memory)
    memory.close()
    open_memory(worker=False).add("holds Ada likes figs")
    with open_memory(embedder=HashEmbedder(8)) as other, pytest.raises(EmbedderMismatchError):
        other.flush()
    right = open_memory()
    right.flush()
    assert objects(right.facts()) == ["tea", "figs"]
