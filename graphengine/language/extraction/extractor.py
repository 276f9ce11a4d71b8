"""The default extractor."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache

from graphengine.language.extraction.custom import Phrasing, phrasings
from graphengine.language.extraction.parser import parse
from graphengine.language.extraction.reading import Sentence, prepare, read
from graphengine.language.extraction.scene import Scene
from graphengine.language.protocols import Reading
from graphengine.language.relations import builtin_relations
from graphengine.language.spacy_model import english
from graphengine.model.claims import Statement
from graphengine.model.episodes import Episode
from graphengine.model.ontology import Ontology

_REMEMBERED = 512
# A longer episode is a document, and no context for the next turn.
_MAX_CONTEXT_CHARS = 4_000


class ParseExtractor:
    """Draws statements from spaCy's dependency parse. It needs no LLM, key or server."""

    name = "parse-1"

    def __init__(self) -> None:
        self._parsed: OrderedDict[tuple[object, ...], list[Sentence]] = OrderedDict()
        self._lock = threading.Lock()

    def load(self) -> None:
        """Fetches and loads the language model now, and not on first use."""
        english()

    def extract(self, readings: Sequence[Reading], ontology: Ontology) -> list[list[Statement]]:
        """The statements of each episode."""
        builtin = {relation.name: relation for relation in builtin_relations()}
        own = [relation for relation in ontology if builtin.get(relation.name) != relation]
        custom = [phrasing for relation in own for phrasing in phrasings(relation)]
        parsed = self._sentences([reading.episode for reading in readings])
        return [
            self._scene(episode, sentences, before, ontology, custom).statements
            for (episode, before), sentences in zip(readings, parsed, strict=True)
        ]

    def _scene(
        self,
        episode: Episode,
        sentences: list[Sentence],
        before: Sequence[Episode],
        ontology: Ontology,
        custom: list[Phrasing],
    ) -> Scene:
        @cache
        def earlier() -> list[Scene]:
            # Each is read alone, so that nothing outside this reading bears on it.
            usable = [one for one in reversed(before) if _is_context(one)]
            pairs = zip(usable, self._sentences(usable), strict=True)
            return [self._scene(one, parsed, (), ontology, custom) for one, parsed in pairs]

        scene = Scene(episode, ontology, earlier, frozenset(one.relation for one in custom))
        read(sentences, custom, scene)
        return scene

    def _sentences(self, episodes: Sequence[Episode]) -> list[list[Sentence]]:
        """Parses, in one batch, those that were not parsed lately."""
        keys = [(one.text, one.role, one.at.isoformat()) for one in episodes]
        with self._lock:
            known = {key: self._parsed[key] for key in keys if key in self._parsed}
        new = {
            key: prepare(one) for key, one in zip(keys, episodes, strict=True) if key not in known
        }
        parse([piece for found in new.values() for sentence in found for piece in sentence.pieces])
        with self._lock:
            self._parsed |= {key: new[key] for key in new if len(key[0]) <= _MAX_CONTEXT_CHARS}
            while len(self._parsed) > _REMEMBERED:
                self._parsed.popitem(last=False)
        return [known[key] if key in known else new[key] for key in keys]


def _is_context(episode: Episode) -> bool:
    is_short_text = episode.kind == "text" and len(episode.text) <= _MAX_CONTEXT_CHARS
    return is_short_text and episode.role != "assistant"
