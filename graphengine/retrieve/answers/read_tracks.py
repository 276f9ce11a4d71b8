"""Put the reader's proposals through the timeline function, as claims that are never stored."""

from graphengine.language.times import TimePhrase
from graphengine.model.claims import Claim, ClaimKind, Mention
from graphengine.model.periods import Period
from graphengine.model.slots import bounds_of
from graphengine.model.timeline import Entry, Interval, timeline
from graphengine.retrieve.answers.graph_tracks import ending_unit
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.sentences import sentence_around
from graphengine.retrieve.answers.tracks import (
    Held,
    Track,
    has_overlaps,
    key_terms,
    read_fact,
    share_named,
)

_Units = tuple[Period | None, Period | None]
_NOBODY = Mention(name="")
# The reader's confidence that it takes to add to what the graph says, and to overrule it.
_NEWS, _OVERRULES = 0.45, 0.6


def read_track(proposals: list[Proposal], coexists: bool, known: Track, question: str) -> Track:
    """One timeline of the proposals and of the claims behind the graph's `known` intervals."""
    values = _Values([held.value for held in known])
    stored = {claim.id: (claim, held) for held in known for claim in held.claims}
    proposals = _reconciled(proposals, stored)
    coexists = coexists or has_overlaps(known)
    if known and not any(one.confidence >= _NEWS for one in proposals):
        return known
    sources: dict[str, Proposal | Held] = {key: held for key, (_, held) in stored.items()}
    entries = [
        Entry.of(claim, values.key(held.value, "="), held.value, not coexists)
        for claim, held in stored.values()
    ]
    for index, proposal in enumerate(proposals):
        together = [one for one in proposals if one.quote.episode == proposal.quote.episode]
        key = None if proposal.sign in "0c" else values.key(proposal.value, proposal.sign)
        claim = _claim(str(index), proposal, together)
        sources[claim.id] = proposal
        # Of two values that tie, the last one given wins.
        entries.append(Entry.of(claim, key, f"{index:04}", not coexists))
    entries += _resumed(entries, sources)
    return [_held(one, values, sources, question) for one in timeline(entries).intervals]


def _resumed(entries: list[Entry], sources: dict[str, Proposal | Held]) -> list[Entry]:
    """After a spell announced with both its dates, such as a sale price, the old value is back."""
    resumed = []
    for spell in entries:
        source = sources[spell.claim.id]
        is_spell = isinstance(source, Proposal) and source.sign == "~" and spell.exclusive
        if not (is_spell and spell.start and spell.end and spell.end.end):
            continue
        earlier = [one for one in entries if one.said < spell.said]
        old = max(earlier, key=lambda one: one.said, default=None)
        if old and old.asserts and not old.end and spell.at < spell.end.end:
            back = {"id": f"{spell.claim.id} over", "start": Period.instant(spell.end.end)}
            claim = old.claim.model_copy(update={**back, "kind": "starts", "corrects": False})
            sources[claim.id] = sources[old.claim.id]
            resumed.append(Entry.of(claim, old.value, old.name, True))
    return resumed


def _reconciled(proposals: list[Proposal], stored: dict[str, tuple[Claim, Held]]) -> list[Proposal]:
    """Where both tell of one value in one episode, keep one: drops the other from `stored`."""
    kept = []
    for proposal in proposals:
        twins = [
            claim
            for claim, held in stored.values()
            if claim.episode_id == proposal.quote.episode.id
            and max(held.mentioned_in(proposal.value), share_named(proposal.value, held.value)) == 1
        ]
        is_end = proposal.sign in "-0"
        agrees = any((claim.kind == "ends") == is_end for claim in twins)
        is_dated = any(claim.start or claim.end for claim in twins)
        knows_better = proposal.sign in "x!~" or (not is_dated and (proposal.phrases or not agrees))
        if not twins or (knows_better and proposal.confidence >= _OVERRULES):
            kept.append(proposal)
            for claim in twins:
                del stored[claim.id]
    return kept


class _Values:
    """Groups the wordings of one value: "Calloway" is "Calloway Bridges"."""

    def __init__(self, names: list[str]) -> None:
        self.names: dict[str, list[str]] = {}
        for name in names:
            self.key(name, "+")

    def find(self, name: str, sign: str) -> str | None:
        own = key_terms(name)
        for key, names in reversed(self.names.items()):
            if any(_is_same(own, key_terms(other), name, sign) for other in names):
                return key
        return None

    def key(self, name: str, sign: str) -> str:
        key = self.find(name, sign) or name
        self.names.setdefault(key, []).append(name)
        return key

    def fullest(self, key: str) -> str:
        return max(self.names[key], key=lambda name: (len(key_terms(name)), not name.islower()))


def _is_same(own: list[str], earlier: list[str], name: str, sign: str) -> bool:
    if set(own) == set(earlier) or "".join(own) == "".join(earlier):
        return True
    if len(earlier) > 2 and name.casefold() == "".join(stem[0] for stem in earlier):
        return True
    if sign in "-x":
        return set(own) <= set(earlier) or set(earlier) <= set(own)
    # A new value may well be part of the old one's name: a "senior engineer" turns "engineer".
    if set(own) < set(earlier):
        return sign != "!" and (sign in "=~" or own == earlier[: len(own)])
    return sign == "=" and own[: len(earlier)] == earlier and not any(map(str.isdigit, own))


def _claim(claim_id: str, proposal: Proposal, together: list[Proposal]) -> Claim:
    episode, sign, phrases = proposal.quote.episode, proposal.sign, proposal.phrases
    kind: ClaimKind
    if sign in "xc":
        kind, start, end = "retracts", None, None
    elif sign in "-0":
        kind, start, end = _ending(proposal, together)
    else:
        start, end = _units(phrases, sign)
        kind = "during" if sign == "~" else "starts" if sign == "+" else "holds"
        if sign == "~" and start and not end:
            kind = "starts"
    return Claim.model_construct(
        id=claim_id,
        subject=_NOBODY,
        relation="",
        object=_NOBODY,
        kind=kind,
        start=start,
        end=end if not (start and end) or start.bounds[0] < end.bounds[1] else None,
        corrects=sign == "!",
        span=(proposal.quote.start, proposal.quote.end),
        episode_id=episode.id,
        at=episode.at,
        seq=episode.seq,
        arrived_at=episode.recorded_at,
        recorded_at=episode.recorded_at,
    )


def _units(phrases: tuple[TimePhrase, ...], sign: str) -> _Units:
    if not phrases:
        return None, None
    first, last = phrases[0], phrases[-1]
    if first is not last:
        return first.first or first.last, last.last or last.first
    if first.kind == "duration":
        return {"+": (None, first.last), "~": (None, None)}.get(sign, (first.first, None))
    if first.kind == "at":
        return first.first, first.last if sign == "~" else None
    return first.first, first.last


def _ending(
    proposal: Proposal, together: list[Proposal]
) -> tuple[ClaimKind, Period | None, Period | None]:
    at = proposal.quote.episode.at
    phrase = proposal.phrases[-1] if proposal.phrases else None
    if phrase and phrase.kind == "range" and proposal.sign == "-":
        return "during", phrase.first, phrase.last
    if phrase and phrase.kind != "duration":
        unit = phrase.last or phrase.first
    else:
        # With no date of its own, it ends when its successor starts.
        starts = (_units(one.phrases, "+")[0] for one in together if one.sign == "+")
        unit = next(filter(None, starts), None)
    return "ends", None, unit.until(at) if unit else None


def _held(
    interval: Interval, values: _Values, sources: dict[str, Proposal | Held], question: str
) -> Held:
    origins = [sources[entry.claim.id] for entry in interval.supports]
    known = [origin for origin in origins if isinstance(origin, Held)]
    read = [origin for origin in origins if isinstance(origin, Proposal)]
    enders = [sources[entry.claim.id] for entry in interval.ended_by]
    quotes = [quote for held in known for quote in held.quotes]
    quotes = list(dict.fromkeys([*quotes, *(sentence_around(one.quote) for one in read)]))
    value = known[0].value if known else values.fullest(interval.value)
    fact = read_fact(question, value, quotes, **bounds_of(interval))
    if known and (known[0].fact.valid_at, known[0].fact.invalid_at) == (
        fact.valid_at,
        fact.invalid_at,
    ):
        fact = known[0].fact
    return Held(
        value,
        fact,
        tuple(quotes),
        ending_unit(fact, [entry.claim for entry in interval.ended_by]),
        tuple(values.names[interval.value]),
        max(origin.confidence for origin in origins),
        is_change=interval.supports[0].kind == "starts",
        besides=tuple(name for one in read for name in one.besides),
        ending_words=" ".join(
            one.value for one in enders if isinstance(one, Proposal) and one.sign == "0"
        ),
    )
