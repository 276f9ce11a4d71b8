"""The pure function that decides which mentions are one entity. When unsure, they are not."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from graphengine.model.base import digest
from graphengine.model.claims import BY_ADD_FACT, BY_MERGE, DISTINCT_FROM, SAME_AS, Claim, Mention
from graphengine.model.facts import Link
from graphengine.model.names import plain_name, short_forms

# What the mentions of one name, or of one caller's key, have in common.
_Node = tuple[str, str]


class Identity(NamedTuple):
    entity_id: str
    name: str
    type: str


def identify(mentions: Iterable[Mention], aliases: Iterable[Claim]) -> dict[str, Identity]:
    """By mention id. `aliases` are the `same_as` and `distinct_from` claims between them."""
    nodes = _nodes(list(mentions))
    members: dict[_Node, list[Mention]] = defaultdict(list)
    for mention, node in nodes.items():
        members[node].append(mention)
    pairs = [
        (claim, nodes[claim.subject], nodes[claim.object])
        for claim in sorted(aliases, key=lambda claim: (claim.at, claim.seq, claim.id))
        if claim.subject in nodes
        and claim.object in nodes
        and claim.kind not in ("ends", "retracts")
    ]
    groups = _Groups({node for node in members if node[0] == "key"})
    for index, (claim, alias, main) in enumerate(pairs):
        parted_later = [(a, b) for later, a, b in pairs[index:] if later.relation == DISTINCT_FROM]
        if claim.relation == SAME_AS:
            groups.join(alias, main, parted_later, claim.extractor in (BY_MERGE, BY_ADD_FACT))
    parted = [(a, b) for claim, a, b in pairs if claim.relation == DISTINCT_FROM]
    _join_short_forms(groups, members, parted)
    identities = {root: _identity(root, members[root]) for root in map(groups.root, members)}
    return {mention.id: identities[groups.root(node)] for mention, node in nodes.items()}


def main_mention(links: Iterable[Link]) -> Mention | None:
    """Of one entity's links, the mention that it takes its name from."""
    named = [link.mention for link in links if link.mention.name == link.entity_name]
    return min(named, key=lambda mention: (mention.key is None, mention.id), default=None)


def _nodes(mentions: list[Mention]) -> dict[Mention, _Node]:
    namesakes: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        namesakes[plain_name(mention.name)].append(mention)
    nodes: dict[Mention, _Node] = {}
    for name, group in namesakes.items():
        keys = {mention.key for mention in group if mention.key}
        has_person = any(mention.type == "person" for mention in group)
        for mention in group:
            if mention.key:
                nodes[mention] = ("key", mention.key)
            elif has_person and mention.type == "place":
                nodes[mention] = ("place", name)
            else:
                nodes[mention] = ("key", min(keys)) if len(keys) == 1 else ("name", name)
    return nodes


class _Groups:
    def __init__(self, keyed: set[_Node]) -> None:
        self._parents: dict[_Node, _Node] = {}
        self._keyed = keyed

    def root(self, node: _Node) -> _Node:
        while node in self._parents:
            node = self._parents[node]
        return node

    def join(
        self, alias: _Node, main: _Node, parted: list[tuple[_Node, _Node]], by_caller: bool = False
    ) -> None:
        """Different keys are the caller's word that these are two, so only they can join them."""
        alias, main = self.root(alias), self.root(main)
        if alias == main or ({alias, main} <= self._keyed and not by_caller):
            return
        if all({self.root(a), self.root(b)} != {alias, main} for a, b in parted):
            self._parents[alias] = main
            if alias in self._keyed:
                self._keyed.add(main)


def _join_short_forms(
    groups: _Groups, members: dict[_Node, list[Mention]], parted: list[tuple[_Node, _Node]]
) -> None:
    longer: dict[str, set[_Node]] = defaultdict(set)
    for node, mentions in members.items():
        for form in {form for mention in mentions for form in short_forms(mention)}:
            longer[form].add(node)
    # Longer names first: once "Ruth Abelson" is "Dr Ruth Abelson", "Ruth" has one candidate.
    for node in sorted(members, key=lambda node: (-len(node[1]), node)):
        mentions = members[node]
        is_proper = any(m.type == "person" or m.name != m.name.lower() for m in mentions)
        if node[0] != "name" or not is_proper or not all(m.loose for m in mentions):
            continue
        roots = {
            groups.root(candidate)
            for candidate in longer.get(node[1], ())
            if _could_abbreviate(_type_of(mentions), _type_of(members[candidate]))
        }
        if len(roots) == 1 and groups.root(node) == node:
            groups.join(node, roots.pop(), parted)
        elif len(roots) == 1:
            groups.join(roots.pop(), node, parted)


def _could_abbreviate(short_type: str, long_type: str) -> bool:
    if short_type in ("place", "value"):
        return short_type == long_type
    return not short_type or not long_type or short_type == long_type


def _type_of(mentions: list[Mention]) -> str:
    types = {mention.type for mention in mentions if mention.type}
    return min(types, key=lambda name: (name != "person", name), default="")


def _identity(node: _Node, mentions: list[Mention]) -> Identity:
    best = min(mentions, key=lambda m: (m.name.islower(), m.loose, -len(m.name), m.name))
    return Identity(digest("entity", *node), best.name, _type_of(mentions))
