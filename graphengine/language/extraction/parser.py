"""Runs spaCy over pieces, in batches, and writes the parse onto their words."""

import threading
from collections.abc import Sequence

from graphengine.language.extraction.pieces import Piece
from graphengine.language.extraction.repairs import repair
from graphengine.language.spacy_model import english

# A word's tag, dependency label, lemma, and the index of its head.
_Row = tuple[str, str, str, int]
_BATCH = 128
# A spaCy pipeline adds to its vocabulary as it runs, so threads take turns.
_lock = threading.Lock()


def parse(pieces: Sequence[Piece]) -> None:
    """Pieces that are alike once names and times are masked are parsed once."""
    alike: dict[tuple[str, ...], list[Piece]] = {}
    for piece in pieces:
        alike.setdefault(_forms(piece), []).append(piece)
    for rows, group in zip(_parses(list(alike)), alike.values(), strict=True):
        for piece in group:
            _annotate(piece, rows)
            repair(piece)


def _parses(sentences: list[tuple[str, ...]]) -> list[list[_Row]]:
    if not sentences:
        return []
    from spacy.tokens import Doc

    nlp = english()
    with _lock, nlp.memory_zone():
        docs = (Doc(nlp.vocab, words=list(forms)) for forms in sentences)
        return [
            [(token.tag_, token.dep_, token.lemma_.lower(), token.head.i) for token in doc]
            for doc in nlp.pipe(docs, batch_size=_BATCH)
        ]


def _forms(piece: Piece) -> tuple[str, ...]:
    first, *rest = (word.form.encode(errors="replace").decode() for word in piece.words)
    return (first[0].upper() + first[1:], *rest, ".")


def _annotate(piece: Piece, rows: list[_Row]) -> None:
    words = piece.words
    for index, (word, (tag, dep, lemma, head)) in enumerate(zip(words, rows, strict=False)):
        is_masked = word.is_name or word.is_number or word.time or word.lower == "lead"
        word.index, word.tag, word.dep = index, "NNP" if word.is_name else tag, dep
        word.lemma = word.text.lower() if is_masked else lemma
        if head != index and head < len(words):
            word.head = words[head]
            words[head].children.append(word)
