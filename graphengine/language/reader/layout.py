"""How a question and its episodes are laid out for the network, in training and in use."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tokenizers import Tokenizer

from graphengine.language.reader.marks import Span, Turn

_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|me|my|mine|myself)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?;\n]\s*$")


class Layout(NamedTuple):
    """For each token: its id, its turn (or QUESTION or FRAME), its span there, and its sentence."""

    ids: list[int]
    turns: list[int]
    spans: list[Span]
    sentences: list[int]

    def tokens(self, turn: int, span: Span) -> list[int]:
        """The positions of the tokens that overlap a span of a turn."""
        return [
            position
            for position, (start, end) in enumerate(self.spans)
            if self.turns[position] == turn and start < span[1] and span[0] < end
        ]


QUESTION, FRAME = -1, -2
_OPEN, _CLOSE = 0, 2  # RoBERTa's <s> and </s>


def lay_out(
    tokenizer: Tokenizer, question: str, asker: str | None, turns: Sequence[Turn]
) -> Layout:
    layout = Layout([], [], [], [])
    sentence = 0

    def put(token_id: int, turn: int = FRAME, span: Span = (0, 0)) -> None:
        layout.ids.append(token_id)
        layout.turns.append(turn)
        layout.spans.append(span)
        layout.sentences.append(sentence)

    def write(label: str, text: str, turn: int) -> None:
        nonlocal sentence
        encoded = tokenizer.encode(label + text, add_special_tokens=False)
        for token_id, (start, end) in zip(encoded.ids, encoded.offsets, strict=True):
            if end <= len(label):
                put(token_id)
                continue
            span = max(start - len(label), 0), end - len(label)
            put(token_id, turn, span)
            sentence += bool(_SENTENCE_END.search(text[slice(*span)]))

    put(_OPEN)
    write(f"{asker}: " if asker and _FIRST_PERSON.search(question) else "", question, QUESTION)
    put(_CLOSE)
    if turns:
        put(_CLOSE)
        for index, turn in enumerate(turns):
            name = {"user": turn.speaker, "document": "Document"}.get(turn.role, "Assistant")
            write(f"{'' if index == 0 else chr(10)}{name}: ", turn.text, index)
        put(_CLOSE)
    return layout
