"""A block under construction: it takes what fits, and never passes its budget."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from graphengine.errors import InputError
from graphengine.model.base import Record
from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact
from graphengine.retrieve.context import lines
from graphengine.retrieve.context.tokens import estimate_tokens
from graphengine.retrieve.search.options import check_count
from graphengine.retrieve.search.results import FactRows, Passage, PassageRows

PASSAGE_HEADINGS = {
    "user": "Users said:",
    "document": "Documents say:",
    "tool": "Tools returned:",
    "system": "System messages said:",
    "assistant": "The assistant said:",
}
_ORIGINS = {
    "document": "from a document",
    "tool": "from a tool",
    "system": "from a system message",
    "assistant": "said by the assistant",
}


class Citation(Record):
    """The episode that `[number]` stands for."""

    number: int
    space: str
    episode_id: str


class Context(Record):
    """A block for a prompt, which is also its `str`, with all that it shows."""

    text: str
    tokens: int
    facts: FactRows
    passages: PassageRows
    citations: tuple[Citation, ...]

    def __str__(self) -> str:
        return self.text


class Block:
    """`sources` gives the episode that each fact cites, by the fact's space and id.

    `partly_holding` has the space and id of each episode whose passage states a fact that stands.
    """

    def __init__(self, max_tokens: int, count_tokens: Callable[[str], int] | None) -> None:
        check_count("max_tokens", max_tokens)
        if count_tokens is not None and not callable(count_tokens):
            raise InputError(
                "`count_tokens` must be a function from a text to its number of tokens."
            )
        self.max_tokens, self._counter = max_tokens, count_tokens or estimate_tokens
        self._line_cost = lru_cache(maxsize=None)(self.count)
        self.sources: Mapping[tuple[str, str], Episode] = {}
        self.partly_holding: set[tuple[str, str]] = set()
        self.headings: list[str] = []
        self.used = 0
        self._items: list[tuple[str, Fact | Passage]] = []

    def count(self, text: str) -> int:
        count = self._counter(text)
        if not hasattr(count, "__index__"):
            raise InputError(
                f"`count_tokens` must return a whole number, not {type(count).__name__}. "
                "For a tokeniser, pass lambda text: len(encode(text))."
            )
        return int(count)

    def cost(self, heading: str, item: Fact | Passage) -> int:
        """About what adding it would take. Only the whole text's count is exact."""
        is_new = all(heading != held for held, _ in self._items)
        line = self._line(item, _AnyNumber(len(self._items) + 1))
        return self._line_cost(line + "\n") + is_new * self._line_cost(heading + "\n")

    def add(self, heading: str, item: Fact | Passage, share: float = 1.0) -> bool:
        """Take it, if the block then stays within that share of the budget."""
        if (heading, item) in self._items:
            return True
        cost = self.cost(heading, item)
        if self.used + cost > share * self.max_tokens + 1:
            return False
        self.used += cost
        self._items.append((heading, item))
        return True

    def finish(self) -> Context:
        while (block := self._render()).tokens > self.max_tokens and self._items:
            self._items.pop()
        return block

    def _render(self) -> Context:
        order = [*self.headings, *PASSAGE_HEADINGS.values()]
        shown = sorted(self._items, key=lambda held: (order.index(held[0]), _said(held[1])))
        passages = [item for _, item in shown if isinstance(item, Passage)]
        cited = [(one.space, one.episode_id) for one in passages]
        cited += filter(None, (self._cited(item) for _, item in shown if isinstance(item, Fact)))
        numbers = {key: number for number, key in enumerate(dict.fromkeys(cited), 1)}
        written: list[str] = []
        for index, (heading, item) in enumerate(shown):
            if index == 0 or shown[index - 1][0] != heading:
                written.append(heading)
            written.append(self._line(item, numbers))
        text = "\n".join(written)
        return Context(
            text=text,
            tokens=self.count(text) if text else 0,
            facts=[item for _, item in shown if isinstance(item, Fact)],
            passages=[item for _, item in self._items if isinstance(item, Passage)],
            citations=tuple(
                Citation(number=number, space=space, episode_id=episode_id)
                for (space, episode_id), number in numbers.items()
            ),
        )

    def _cited(self, fact: Fact) -> tuple[str, str] | None:
        source = self.sources.get((fact.space, fact.id))
        return (source.space, source.id) if source else None

    def _line(self, item: Fact | Passage, numbers: lines.Numbers) -> str:
        if isinstance(item, Passage):
            partly_holds = (item.space, item.episode_id) in self.partly_holding
            return lines.passage_line(item, numbers, partly_holds)
        source = self.sources.get((item.space, item.id))
        if source is None:
            return lines.fact_line(item, None, "")
        return lines.fact_line(
            item, numbers[source.space, source.id], _ORIGINS.get(source.role, "")
        )


class _AnyNumber(dict[tuple[str, str], int]):
    """Stands in for the citations' numbers, which are only known once the block is complete."""

    def __init__(self, number: int) -> None:
        self._number = number

    def __missing__(self, key: tuple[str, str]) -> int:
        return self._number

    def __contains__(self, key: object) -> bool:
        return True


def _said(item: Fact | Passage) -> tuple[float, int]:
    """Passages read best in the order in which they were said. Facts keep their ranking."""
    return (item.at.timestamp(), item.start) if isinstance(item, Passage) else (0, 0)
