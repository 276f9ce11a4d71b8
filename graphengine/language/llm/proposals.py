"""Check what the model proposes against the episode, and turn it into statements."""

import re
from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

from graphengine.language.protocols import Reading
from graphengine.language.times import Tense, TimePhrase, find_phrases
from graphengine.model.claims import ClaimKind, Mention, Statement
from graphengine.model.episodes import Episode
from graphengine.model.ontology import Ontology
from graphengine.model.periods import Period

FIRST_PERSON = frozenset(["i", "me", "we", "us", "myself", "user", "the user", "the writer"])
UNKNOWN = "unknown"
Span = tuple[int, int]
Dating = tuple[ClaimKind, Period | None, Period | None]


class Proposal(BaseModel):
    """A claim as the model writes it."""

    model_config = ConfigDict(str_strip_whitespace=True, coerce_numbers_to_str=True)

    quote: str = Field(min_length=1)
    subject: str | None = Field(default=None, max_length=200)
    relation: str = Field(max_length=80)
    object: str | None = Field(default=None, max_length=300)
    kind: ClaimKind = "holds"
    tense: Tense | None = None
    time: str | None = None
    corrects: bool | None = None
    also: bool | None = None
    author: str | None = Field(default=None, max_length=200)


def to_statement(
    claim: object, reading: Reading, piece: Span, ontology: Ontology
) -> Statement | None:
    """`None` for a plan with no date. Raises `ValueError` unless the text bears the claim out."""
    proposal = Proposal.model_validate(claim)
    episode = reading.episode
    span = _locate(proposal.quote, episode.text, piece)
    if span is None:
        raise ValueError("the quote is not in the text")
    kind, start, end = _dating(proposal, _phrases(proposal, episode, span, piece), episode.at)
    if proposal.tense == "future" and kind != "retracts" and not (start or end):
        return None

    name, swapped = ontology.resolve(proposal.relation)
    relation = ontology[name]
    sides = (proposal.object, proposal.subject) if swapped else (proposal.subject, proposal.object)
    names = _Names(reading, proposal.author)
    if names.author == UNKNOWN and any(side and side.lower() in FIRST_PERSON for side in sides):
        return None
    subject = names.mention(sides[0], relation.subject_type)
    value = names.mention(sides[1], relation.object_type)
    return Statement(
        subject=subject,
        relation=name,
        object=value,
        kind=kind,
        start=start,
        end=end,
        exclusive=False if proposal.also else None,
        corrects=bool(proposal.corrects),
        span=span,
        relies_on=tuple(sorted(names.sources)),
        author=names.author,
    )


def _locate(words: str, text: str, within: Span | None = None) -> Span | None:
    """Where the words stand in the text, allowing for case, spacing and curly quotes."""
    parts = [re.sub("['’‘\"“”]", "['’‘\"“”]", re.escape(word)) for word in words.split()]
    pattern = r"\s+".join(parts)
    # Word edges, but only in scripts that have spaces.
    edged = rf"(?<![a-z0-9]){pattern}(?![a-z0-9])" if words.isascii() else pattern
    match = re.compile(edged, re.IGNORECASE).search(text, *(within or ()))
    return match.span() if match else None


class _Names:
    """Finds each name in the episode or an earlier one, which the statement then relies on."""

    def __init__(self, reading: Reading, author: str | None) -> None:
        self.reading = reading
        self.sources: set[str] = set()
        own = not author or author.lower() in FIRST_PERSON | {reading.episode.speaker.lower()}
        named = author and author.lower() != UNKNOWN and _locate(author, reading.episode.text)
        self.author = None if own else author if named else UNKNOWN

    def mention(self, name: str | None, type_: str) -> Mention | None:
        episode = self.reading.episode
        if not name:
            return None
        if name.lower() in FIRST_PERSON and name != "US":
            if not self.author:
                return Mention.of_speaker(episode)
            name, type_ = self.author, "person"
        for source in (episode, *reversed(self.reading.before)):
            found = None
            if name.lower() == source.speaker.lower():
                found = Mention.of_speaker(source)
            elif span := _locate(name, source.text):
                found = Mention(name=source.text[slice(*span)], type=type_, loose=True)
            if found:
                self.sources |= {source.id} - {episode.id}
                return found
        raise ValueError("a name is not in the text")


def _phrases(proposal: Proposal, episode: Episode, quote: Span, piece: Span) -> list[TimePhrase]:
    """The time phrases that the model pointed to, read in their place in the text."""
    if not proposal.time or proposal.time.lower() in ("null", "none", "now"):
        return []
    text = episode.text
    span = _locate(proposal.time, text, quote) or _locate(proposal.time, text, piece)
    if span is None:
        raise ValueError("the time is not in the text")
    start, end = span[0] - piece[0], span[1] - piece[0]
    phrases = find_phrases(text[slice(*piece)], episode.at, proposal.tense)
    pointed = [phrase for phrase in phrases if phrase.span[0] < end and start < phrase.span[1]]
    # The grammar passes over a bare "May" or "2019" that the model has seen to be a time.
    return pointed or find_phrases(proposal.time, episode.at, proposal.tense)


def _dating(proposal: Proposal, phrases: list[TimePhrase], said: datetime) -> Dating:
    kind = proposal.kind
    if not phrases or kind == "retracts":
        was = kind == "holds" and proposal.tense == "past" and not proposal.corrects
        return "during" if was else kind, None, None
    phrase = phrases[0]
    first, last = phrase.first, phrases[-1].last
    if phrase.kind == "duration":
        if kind not in ("holds", "starts"):
            return kind, None, None
        if kind == "holds" and proposal.tense == "past":
            return "during", None, None
        if proposal.tense == "future":
            # "I'll be there for a year" does not say when that begins.
            return kind, None, None
        return (kind, None, last) if kind == "starts" else (kind, first, None)
    if kind == "ends":
        end = last or first
        # "I sold it today" is over by the time that it is said.
        begun = end and end.start and end.start < said and proposal.tense == "past"
        return kind, None, end.until(said) if end and begun else end
    if phrase.kind == "at" and len(phrases) == 1:
        if kind in ("starts", "happened"):
            return kind, first, None
        if kind == "holds" and proposal.tense != "past" and phrase.period.overlaps(said, None):
            return (
                ("holds", None, None)
                if phrase.period.overlaps(None, said)
                else ("starts", first, None)
            )
    if kind == "happened":
        return kind, first or last, last if first else None
    if first and last:
        return "during", first, last
    if first:
        begins = kind != "holds" or not first.overlaps(None, said)
        return "starts" if begins else "holds", first, None
    return "during" if proposal.tense == "past" else "holds", None, last
