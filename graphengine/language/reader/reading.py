"""Run the network, and turn its scores for tokens into marked spans."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from graphengine.language.hub import model_folder
from graphengine.language.reader.layout import QUESTION, Layout, lay_out
from graphengine.language.reader.marks import Mark, Marking, Span, Turn
from graphengine.language.reader.network import (
    BASE_FILES,
    BASE_MODEL,
    SIGNS,
    WEIGHTS,
    Network,
    padded,
    places_around,
)

_MOST_TOKENS = 510
# Callers set their own, higher bars; this only keeps noise out.
_FAINTEST = 0.04
_WORD = re.compile(r"[$€£#]?\w+(?:[-.,:/&+@]\w+|['’](?!s\b)\w+)*[%+#]*|\S")
_EDGE_WORDS = re.compile(
    r"(?i)the|an?|and|or|of|to|in|at|for|from|with|is|['’]?s|(?-i:atm|rn|btw|lol)|[^\w$€£#%+)]+"
)
_ONLY_ROW = torch.tensor([0])
_lock = threading.Lock()


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer(
        models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt"))
    )
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.ByteLevel(add_prefix_space=False, trim_offsets=True)
    return tokenizer


@cache
def _load() -> tuple[Tokenizer, Network]:
    folder = model_folder(BASE_MODEL, BASE_FILES)
    network = Network(folder)
    network.load_state_dict(load_file(WEIGHTS), strict=False)
    network.merge()
    return load_tokenizer(folder), network


def load() -> tuple[Tokenizer, Network]:
    """Once a process."""
    with _lock:
        return _load()


@torch.inference_mode()
def mark(question: str, asker: str | None, turns: Sequence[Turn]) -> Marking:
    tokenizer, network = load()
    whole = lay_out(tokenizer, question, asker, turns)
    layout = Layout(*(column[:_MOST_TOKENS] for column in whole))  # type: ignore[arg-type]
    states = network(padded([layout]))
    chances = network.value_logits(states)[0].sigmoid().tolist()
    marks = []
    for index, turn in enumerate(turns):
        own = [position for position, owner in enumerate(layout.turns) if owner == index]
        for span, confidence in _spans(turn.text, index, layout, chances):
            tokens = layout.tokens(index, span)
            value = states[:, tokens].mean(1)
            places = places_around(tokens, layout, states.shape[1])[None]
            signs = network.sign(value)[0].softmax(0).tolist()
            dating = network.time_logits(states, _ONLY_ROW, value, places)[0].sigmoid().tolist()
            by_sign = dict(zip(SIGNS, signs, strict=True))
            marks.append(
                Mark(index, span, confidence, by_sign, [(layout.spans[i], dating[i]) for i in own])
            )
    return Marking(marks, network.coexists(states[0, 0]).sigmoid().item())


@torch.inference_mode()
def inner_description(question: str) -> tuple[Span, float] | None:
    """The part of a question that needs answering first: "the team that owns billing"."""
    tokenizer, network = load()
    layout = lay_out(tokenizer, question, None, [])
    if len(layout.ids) > _MOST_TOKENS:
        return None
    chances = network.hop(network(padded([layout])))[0, :, 0].sigmoid().tolist()
    return max(_spans(question, QUESTION, layout, chances), key=lambda one: one[1], default=None)


def _spans(text: str, turn: int, layout: Layout, chances: list[float]) -> list[tuple[Span, float]]:
    """Grow a span of whole words from each peak, while the chance stays near the peak's."""
    words = [match.span() for match in _WORD.finditer(text)]
    tokens = [
        (layout.spans[i], chances[i]) for i, owner in enumerate(layout.turns) if owner == turn
    ]
    scores = [
        max((chance for (a, b), chance in tokens if a < end and start < b), default=0.0)
        for start, end in words
    ]
    found = []
    while (peak := max(scores, default=0.0)) >= _FAINTEST:
        first = last = scores.index(peak)
        while (
            first > 0
            and scores[first - 1] >= 0.4 * peak
            and "\n" not in text[words[first - 1][1] : words[first][0]]
        ):
            first -= 1
        while (
            last + 1 < len(words)
            and scores[last + 1] >= 0.4 * peak
            and "\n" not in text[words[last][1] : words[last + 1][0]]
        ):
            last += 1
        # Its fringes are not values of their own.
        for index in range(max(first - 1, 0), min(last + 2, len(words))):
            scores[index] = 0.0
        while first < last and _EDGE_WORDS.fullmatch(text[slice(*words[first])]):
            first += 1
        while (
            first < last
            and _EDGE_WORDS.fullmatch(text[slice(*words[last])])
            and not text[slice(*words[last])].isupper()
        ):
            last -= 1
        if first < last and _is_stray_bracket(text, words[first][0], words[last][1]):
            last -= 1
        found.append(((words[first][0], words[last][1]), peak))
    return sorted(found)


def _is_stray_bracket(text: str, start: int, end: int) -> bool:
    return text[end - 1] == ")" and "(" not in text[start:end]
