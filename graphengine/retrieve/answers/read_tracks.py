"""Put the reader's proposals through the timeline function, as claims that are never stored."""

from datetime import datetime

from graphengine.language.times import TimePhrase
from graphengine.model.claims import Claim, ClaimKind, Mention
from graphengine.model.facts import Fact
from graphengine.model.periods import Period
from graphengine.model.slots import bounds_of
from graphengine.model.timeline import Entry, Interval, timeline
from graphengine.retrieve.answers.graph_tracks import ending_unit
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.tracks import Held, Track, key_terms
from graphengine.retrieve.answers.windows import sentence_around

_Units = tuple[Period | None, Period | None]
_NOBODY = Mention(name="")


def read_track(proposals: list[Proposal], coexists: bool, known: Track, topic: str) -> Track:
    """`known` are the graph's intervals from episodes in which the reader found nothing."""
    values = _Values([held.value for held in known])
    sources: dict[str, Proposal | Held] = {}
    entries = []
    for held in known:
        sources[held.fact.id] = held
        entries.append(
            Entry.of(_known_claim(held), values.key(held.value, "="), held.value, not coexists)
        )
    for index, proposal in enumerate(proposals):
        together = [one for one in proposals if one.quote.episode == proposal.quote.episode]
        is_new = not values.find(proposal.value, proposal.sign)
        is_unnamed = proposal.sign in "0c" or (
            # "Handed the old thing back": the same track, so it is whatever held.
            proposal.sign in "-x"
            and is_new
            and not coexists
            and len(together) == 1
            and bool(entries)
        )
        key = None if is_unnamed else values.key(proposal.value, proposal.sign)
        claim = _claim(str(index), proposal, together)
        sources[claim.id] = proposal
        # Values given in one breath do not displace each other; the last one given wins a tie.
        entries.append(Entry.of(claim, key, f"{index:04}", not coexists))
    return [_held(interval, values, sources, topic) for interval in timeline(entries).intervals]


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
        start, end = _units(phrases, sign, episode.at)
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


def _units(phrases: tuple[TimePhrase, ...], sign: str, at: datetime) -> _Units:
    if not phrases:
        return None, None
    first, last = phrases[0], phrases[-1]
    if first is not last:
        return first.first or first.last, last.last or last.first
    if first.kind == "duration":
        return (
            (None, first.last)
            if sign == "+"
            else (None, None)
            if sign == "~"
            else (first.first, None)
        )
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
        starts = (_units(one.phrases, "+", at)[0] for one in together if one.sign == "+")
        unit = next(filter(None, starts), None)
    return "ends", None, unit.until(at) if unit else None


def _known_claim(held: Held) -> Claim:
    fact, episode = held.fact, held.quotes[0].episode
    start = None
    if fact.valid_at and fact.valid_at_stated:
        start = Period.instant(fact.valid_at).model_copy(
            update={"precision": fact.valid_at_precision}
        )
    end = (
        held.ended if fact.invalid_at and held.ended and held.ended.end == fact.invalid_at else None
    )
    return Claim.model_construct(
        id=fact.id,
        subject=_NOBODY,
        relation="",
        object=_NOBODY,
        kind="happened"
        if fact.is_event
        else "during"
        if not fact.valid_at
        else "starts"
        if start
        else "holds",
        start=start,
        end=end,
        episode_id=episode.id,
        at=episode.at if start else fact.valid_at or episode.at,
        seq=episode.seq,
        arrived_at=episode.recorded_at,
        recorded_at=episode.recorded_at,
    )


def _held(
    interval: Interval, values: _Values, sources: dict[str, Proposal | Held], topic: str
) -> Held:
    origins = [sources[entry.claim.id] for entry in interval.supports]
    quotes = tuple(
        quote
        for origin in origins
        for quote in (
            origin.quotes if isinstance(origin, Held) else [sentence_around(origin.quote)]
        )
    )
    value, first = values.fullest(interval.value), quotes[0].episode
    fact = Fact(
        id="",
        space=first.space,
        subject=topic,
        relation="",
        object=value,
        subject_id="",
        object_id="",
        text=f"{topic}: {value}",
        author=first.speaker,
        episode_ids=tuple(sorted({quote.episode.id for quote in quotes})),
        recorded_at=max(quote.episode.recorded_at for quote in quotes),
        **bounds_of(interval),
    )
    return Held(
        value,
        fact,
        quotes,
        ending_unit(fact, [entry.claim for entry in interval.ended_by]),
        tuple(values.names[interval.value]),
        max(origin.confidence for origin in origins),
    )
