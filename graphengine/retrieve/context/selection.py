"""What goes into a context or a profile, and in which order it gets its chance."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from graphengine.language.protocols import Embedder
from graphengine.model.episodes import Episode
from graphengine.model.facts import Fact
from graphengine.model.periods import TICK, Period
from graphengine.retrieve.context import lines
from graphengine.retrieve.context.block import PASSAGE_HEADINGS, Block, Context
from graphengine.retrieve.context.excerpts import excerpts
from graphengine.retrieve.search import Passage, SearchOptions
from graphengine.retrieve.search.pool import Candidate
from graphengine.retrieve.search.run import Found, fact_filter, find
from graphengine.retrieve.search.standing import slot_mates, vantage
from graphengine.retrieve.view import View
from graphengine.stores.protocol import EpisodeFilter, FactFilter

_EARLIER, _EVENTS, _LATER = "No longer true:", "Events:", "True only later:"
# The shares of the budget that may be used once the facts, and then the history, are in.
_FACTS_SHARE, _HISTORY_SHARE = 0.25, 0.35
_RELEVANT = 0.4  # a fact's score against the best one's
_ON_TOPIC = 0.5  # the most that a fact scores for merely touching an entity of the query
_SLOTS, _EARLIER_VALUES, _CITABLE = 3, 3, 3
_TOKENS_A_PASSAGE, _TOKENS_A_FACT, _MOST_LINES = 60, 8, 500


def context(
    views: Sequence[View],
    query: str,
    embedder: Embedder,
    options: SearchOptions,
    *,
    max_tokens: int,
    count_tokens: Callable[[str], int] | None,
) -> Context:
    """The facts that hold, the history that bears on them, then passages."""
    block = Block(max_tokens, count_tokens)
    limit = max(options.limit, min(max_tokens // _TOKENS_A_PASSAGE, _MOST_LINES))
    options = replace(options, limit=limit)
    found = find(views, query, embedder, options)
    valid = found.query.valid(views[0])
    holding = f"Facts as of {_dates(valid)}:"
    block.headings = [holding, _EARLIER, _EVENTS, _LATER]
    facts = [
        (_EVENTS if fact.is_event else _heading(fact, valid, holding), fact)
        for fact in _relevant_facts(views, found, options)
    ]
    background = [
        (holding, fact)
        for fact, score in found.facts[:limit]
        if score < _ON_TOPIC and not fact.is_event and _heading(fact, valid, holding) == holding
    ]
    passages = _with_companions(found)
    block.partly_holding = {
        (one.episode.space, one.episode.id) for one in found.passages if one.partly_holds
    }
    block.sources = _sources(views, [fact for _, fact in facts + background], passages, options)
    for heading, fact in facts:
        if heading == holding:
            block.add(heading, fact, _FACTS_SHARE)
    for heading, fact in facts:
        if heading != holding and (heading != _LATER or found.query.period is None):
            block.add(heading, fact, _HISTORY_SHARE)
    for passage in passages:
        _add_passage(block, passage, found.query.weights)
    for heading, fact in facts + background:
        block.add(heading, fact)
    return block.finish()


def profile(
    view: View, entity: str, *, max_tokens: int, count_tokens: Callable[[str], int] | None
) -> Context:
    """What holds about the entity: its lasting traits first, then the rest, newest first."""
    block = Block(max_tokens, count_tokens)
    entity_id = view.entity_id(entity)
    if entity_id is None:
        return block.finish()
    ontology, most = view.rules.ontology, min(max_tokens // _TOKENS_A_FACT + 1, _MOST_LINES)
    about = FactFilter(entity_ids=[entity_id], valid=view.valid, known_at=view.known_at)
    single = [one.name for one in ontology if one.cardinality != "many_to_many"]
    # A long list of one kind must not crowd out where somebody lives and works.
    tiers = (
        replace(about, entity_ids=None, subject_ids=[entity_id], relations=single),
        replace(about, relations=[one.name for one in ontology]),
        about,
    )
    ranked: dict[str, Fact] = {}
    for where in tiers:
        newest = view.space.facts(where, limit=2 * most, newest_first=True)
        ranked |= {fact.id: fact for fact in _in_turns(newest) if not fact.is_event}
    facts = list(ranked.values())[:most]
    block.headings = [f"Facts as of {_dates(view.valid)}:"]
    block.sources = _sources([view], facts, [], SearchOptions())
    for fact in facts:
        block.add(block.headings[0], fact)
    return block.finish()


def _relevant_facts(views: Sequence[View], found: Found, options: SearchOptions) -> list[Fact]:
    """The best facts, then the other values that their slots have had."""
    bar = max(_RELEVANT * found.facts[0][1] if found.facts else 0, _ON_TOPIC)
    facts = [fact for fact, score in found.facts if score >= bar][: options.limit]
    for view in views:
        leading = [f for f in facts[:_SLOTS] if f.space == view.space.name and not f.is_event]
        where = fact_filter(view, found.query, options)
        so_far = Period(end=(where.valid and where.valid.end) or vantage(view) + TICK)
        facts += slot_mates(view, leading, replace(where, valid=so_far), _EARLIER_VALUES + 1)
    # With an explicit `as_of`, what only began afterwards is left out, like the passages.
    until = Period(end=views[0].as_of.end if views[0].as_of else None)
    unique = {(fact.space, fact.id): fact for fact in facts}.values()
    return [fact for fact in unique if until.overlaps(fact.valid_at, None)]


def _heading(fact: Fact, valid: Period, holding: str) -> str:
    if valid.overlaps(fact.valid_at, fact.invalid_at):
        return holding
    return _EARLIER if valid.overlaps(fact.valid_at, None) else _LATER


def _dates(period: Period) -> str:
    first = lines.day(period.start, period.precision) if period.start else ""
    last = lines.day(period.end - TICK, period.precision) if period.end else ""
    if first and last:
        return first if first == last else f"{first} to {last}"
    return f"{first} and later" if first else f"{last} and earlier" if last else "any time"


def _sources(
    views: Sequence[View],
    facts: Sequence[Fact],
    passages: Sequence[Passage],
    options: SearchOptions,
) -> Mapping[tuple[str, str], Episode]:
    """The episode that each fact cites: a user's if there is one, and one that may be shown."""
    shown = {one.episode_id for one in passages}
    sources = {}
    for view in views:
        choices = {
            fact.id: sorted(fact.episode_ids, key=lambda key: key not in shown)[:_CITABLE]
            for fact in facts
            if fact.space == view.space.name
        }
        where = options.evidence(view) or EpisodeFilter(known_at=view.known_at)
        ids = {key for keys in choices.values() for key in keys}
        episodes = {e.id: e for e in (view.space.episodes(replace(where, ids=ids)) if ids else ())}
        for fact_id, keys in choices.items():
            if held := [episodes[key] for key in keys if key in episodes]:
                sources[view.space.name, fact_id] = min(held, key=lambda one: one.role != "user")
    return sources


def _with_companions(found: Found) -> list[Passage]:
    """The passages in order, each followed by those that it needs, so that they fit together.

    A stale passage needs what replaced it, and a reply with no word of the query its question.
    """
    by_episode = {(one.episode.space, one.episode.id): one for one in reversed(found.passages)}
    ordered: list[Candidate | None] = []
    for one in found.passages:
        ordered += [one, *(by_episode.get((one.episode.space, k)) for k in one.superseded_by[:1])]
        is_bare = one.term_set.isdisjoint(found.query.weights)
        if is_bare and one.before and one.before in found.passages and "?" in one.before.text:
            ordered.append(one.before)
    return [one.passage for one in dict.fromkeys(ordered) if one]


def _add_passage(block: Block, passage: Passage, weights: Mapping[str, float]) -> None:
    """Add it whole, or else its most apt part. One passage leaves room for others if it can."""
    heading = PASSAGE_HEADINGS[passage.role]
    fair = max(block.max_tokens // 2, 3 * _TOKENS_A_PASSAGE)
    if block.cost(heading, passage) <= fair and block.add(heading, passage):
        return
    shortest = passage
    for shortest in excerpts(passage, weights):
        if block.cost(heading, shortest) <= fair and block.add(heading, shortest):
            return
    block.add(heading, shortest)


def _in_turns(facts: Sequence[Fact]) -> list[Fact]:
    """Each relation's first fact, then each one's second, and so on."""
    turns: dict[str, int] = {}
    numbered = []
    for fact in facts:
        turns[fact.relation] = turns.get(fact.relation, 0) + 1
        numbered.append((turns[fact.relation], fact))
    return [fact for _, fact in sorted(numbered, key=lambda pair: pair[0])]
