"""A small chart parser over tokens. The grammar has no recursion, so its cost is linear.

A rule's pattern is a row of items:

    of|in     one of these tokens
    $of|in    the same, and the token is passed to the rule's builder
    MONTH     another symbol, whose value is passed to the builder
    &name     a guard on the text around this place, which uses up no token

An item that ends in `?` is optional, and passes `None` when absent. A builder refuses a match by
returning `None`. Of two rules that cover the same tokens, the first added wins.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

TOKEN = re.compile(r"[0-9]+|[^\W\d_]+|\n|\S")
PLAIN_MARKS = str.maketrans("’‘`´‐‑‒–—−", "''''------")
Builder = Callable[..., Any]


class Tokens:
    """A text as lower-case words, runs of digits and single marks. Past either end lies ""."""

    def __init__(self, text: str) -> None:
        self.text = text if text.isascii() else text.translate(PLAIN_MARKS)
        self.words = [word.lower() for word in TOKEN.findall(self.text)]
        # A rule names a number by its length: "#4" is any four digits.
        self.keys = [f"#{len(word)}" if "0" <= word[0] <= "9" else word for word in self.words]

    def __getitem__(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in TOKEN.finditer(self.text)]

    def before(self, index: int, count: int) -> list[str]:
        return self.words[max(index - count, 0) : index]

    def is_glued(self, index: int) -> bool:
        """Whether the token follows the one before it with no space."""
        return 0 < index < len(self.words) and self.spans[index - 1][1] == self.spans[index][0]

    def is_capitalised(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self.text[self.spans[index][0]].isupper()


Guard = Callable[[Tokens, int], bool]


class Item(NamedTuple):
    symbol: str = ""
    keys: frozenset[str] = frozenset()
    guard: Guard | None = None
    passed: bool = False
    optional: bool = False


class Rule(NamedTuple):
    items: tuple[Item, ...]
    build: Builder


class Grammar:
    """Rules by symbol and first token. A symbol's rules must all be added before it is used."""

    def __init__(self, guards: Mapping[str, Guard]) -> None:
        self.guards = guards
        self.rules: dict[str, dict[str, list[Rule]]] = {}

    def add(self, symbol: str, pattern: str, build: Builder = lambda value: value) -> None:
        rule = Rule(tuple(map(self._item, pattern.split())), build)
        first: set[str] = set()
        for item in rule.items:
            first.update(self.rules[item.symbol] if item.symbol else item.keys)
            if not item.optional and not item.guard:
                break
        by_key = self.rules.setdefault(symbol, defaultdict(list))
        for key in first:
            by_key[key].append(rule)

    def add_table(self, symbol: str, values: Mapping[str, object]) -> None:
        """A rule for each pattern, with a fixed value."""
        for pattern, value in values.items():
            self.add(symbol, pattern, lambda *_, value=value: value)

    def _item(self, text: str) -> Item:
        if text[0] == "&" and len(text) > 1:
            return Item(guard=self.guards[text[1:]])
        name = text.removesuffix("?")
        if name.isupper():
            return Item(symbol=name, passed=True, optional=name != text)
        keys = frozenset(name.removeprefix("$").split("|"))
        return Item(keys=keys, passed=name[0] == "$", optional=name != text)


class Chart:
    """The matches of a grammar in one text, each worked out once."""

    def __init__(self, grammar: Grammar, tokens: Tokens) -> None:
        self.rules = grammar.rules
        self.tokens = tokens
        self.keys = [*tokens.keys, ""]
        self.known: dict[tuple[str, int], dict[int, Any]] = {}

    def matches(self, symbol: str, start: int) -> dict[int, Any]:
        """The symbol's value for each place at which it can end."""
        rules = self.rules[symbol].get(self.keys[start])
        if not rules:
            return {}
        found = self.known.get((symbol, start))
        if found is None:
            found = self.known[symbol, start] = {}
            for rule in rules:
                for end, values in self._walk(rule.items, start):
                    if end not in found and (value := rule.build(*values)) is not None:
                        found[end] = value
        return found

    def _walk(self, items: tuple[Item, ...], start: int) -> list[tuple[int, tuple[Any, ...]]]:
        paths: list[tuple[int, tuple[Any, ...]]] = [(start, ())]
        for symbol, keys, guard, passed, optional in items:
            longer = []
            for at, values in paths:
                if symbol:
                    for end, value in self.matches(symbol, at).items():
                        longer.append((end, (*values, value)))
                elif guard:
                    if guard(self.tokens, at):
                        longer.append((at, values))
                elif self.keys[at] in keys:
                    longer.append((at + 1, (*values, self.tokens[at]) if passed else values))
                if optional:
                    longer.append((at, (*values, None) if passed else values))
            if not longer:
                return longer
            paths = longer
        return paths
