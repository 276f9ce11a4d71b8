"""Reads one episode: prepares its sentences for the parser, then draws statements from them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graphengine.language.extraction import revisions
from graphengine.language.extraction.arrangements import (
    read_belonging,
    read_birth,
    read_first_or_last_day,
    read_having,
    read_source,
)
from graphengine.language.extraction.attributes import read_attribute
from graphengine.language.extraction.clauses import Clause, as_passive, conjuncts
from graphengine.language.extraction.custom import Phrasing, read_custom
from graphengine.language.extraction.events import read_event
from graphengine.language.extraction.finding import clauses
from graphengine.language.extraction.frames import read_frames
from graphengine.language.extraction.handovers import (
    read_handover,
    read_parting,
)
from graphengine.language.extraction.introductions import (
    name_the_pet,
    read_aliases,
    read_introductions,
    read_own_name,
    read_renaming,
)
from graphengine.language.extraction.lexicon import KINDS, MOOD
from graphengine.language.extraction.pieces import Piece, is_remark, pieces
from graphengine.language.extraction.plans import revise_plan
from graphengine.language.extraction.records import read_record, title_of
from graphengine.language.extraction.references import note_mentions, referent
from graphengine.language.extraction.regular import with_regular_names
from graphengine.language.extraction.scene import NOBODY, Scene
from graphengine.language.extraction.segments import Segment, segments, without_quotations, words_of
from graphengine.language.extraction.statuses import read_status
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import tokenise
from graphengine.model.episodes import Episode

_MAX_FIELDS = 200
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_THEN = re.compile(
    r"(?i)\b(?:when|while) (?:i|we|he|she) (?:was|were)\b|\bback (?:then|in the day)\b"
)


class Sentence(NamedTuple):
    segment: Segment
    pieces: list[Piece]


def prepare(episode: Episode) -> list[Sentence]:
    """The episode's segments, each with the pieces that are worth parsing."""
    if episode.role == "assistant":
        return []
    text = without_quotations(episode.text)
    return [Sentence(segment, _pieces(segment, text, episode)) for segment in segments(text)]


def _pieces(segment: Segment, text: str, episode: Episode) -> list[Piece]:
    if segment.key or segment.is_title:
        return []
    words = tokenise(text, segment.start, segment.end, episode.at)
    if regular := with_regular_names(words, text):
        regular[-1].index = len(regular) - 1
        return [Piece(regular[:-1], regular[-1:])]
    if any(word.lower in MOOD["jest"] for word in words):
        return []
    found = pieces(words, text, is_chat=episode.role == "user" and not segment.borrowed)
    return [piece for piece in found if len(piece.words) > 1 and not is_remark(piece)]


def read(sentences: Sequence[Sentence], custom: list[Phrasing], scene: Scene) -> None:
    """Adds the statements of parsed sentences to the scene."""
    admitted = False
    scene.is_chronicle = _is_chronicle(scene.episode)
    for index, (segment, parts) in enumerate(sentences):
        _enter(segment, scene)
        first = len(scene.statements)
        if segment.is_title:
            scene.title = title_of(scene.sentence, scene)
        elif segment.key:
            if not index or not sentences[index - 1].segment.key:
                read_record([one.segment for one in sentences[index : index + _MAX_FIELDS]], scene)
        elif not segment.key:
            if len(scene.terms) <= 4 and not MOOD["jest"].isdisjoint(scene.terms):
                scene.statements.clear()
            admitted = admitted or revisions.admits_mistake(scene.sentence)
            _read_sentence(parts, custom, scene, admitted=admitted)
            admitted = admitted and len(scene.statements) == first
    if scene.episode.role in ("tool", "system"):
        scene.statements = [
            statement
            for statement in scene.statements
            if not any(
                m.type == "person" or m.name.lower() == "user" for m in statement.mentions[:1]
            )
        ]


def _is_chronicle(episode: Episode) -> bool:
    years = _YEAR.finditer(episode.text) if episode.role == "document" else ()
    return len({year[0] for year in years if int(year[0]) < episode.at.year - 2}) >= 4


def _enter(segment: Segment, scene: Scene) -> None:
    scene.span, scene.borrowed = (segment.start, segment.end), segment.borrowed
    scene.sentence = scene.episode.text[segment.start : segment.end]
    scene.terms = frozenset(words_of(scene.sentence))
    is_biography = scene.episode.role == "document" and not scene.terms.isdisjoint(
        MOOD["narrative"]
    )
    is_backstory = not scene.terms.isdisjoint(MOOD["backstory"]) or _THEN.search(scene.sentence)
    scene.is_history = bool(scene.is_chronicle or is_biography or is_backstory)
    scene.last_subject = None


def _read_sentence(
    parts: list[Piece], custom: list[Phrasing], scene: Scene, *, admitted: bool
) -> None:
    if not scene.borrowed and revisions.read_fragment(scene, admitted=admitted):
        return
    if not scene.borrowed and scene.terms.isdisjoint(MOOD["doubt"]) and revise_plan(scene):
        return
    if name_the_pet(scene):
        return
    read_own_name(scene)
    if not all(piece.is_question for piece in parts):
        read_aliases(scene)
    first = len(scene.statements)
    for piece in parts:
        count = len(scene.statements)
        found = [] if piece.is_question else clauses(piece)
        if not (piece.is_question or (custom and read_custom(piece, found, custom, scene))):
            for clause in found:
                _read_clause(clause, scene)
        read_introductions(piece, scene)
        note_mentions(piece, scene.statements[count:], scene)
    name_the_pet(scene)
    revisions.mark_corrections(first, scene, admitted=admitted)


def _read_clause(clause: Clause, scene: Scene) -> None:
    if read_first_or_last_day(clause, scene):
        return
    read_belonging(clause, scene)
    actors = _actors(clause, scene)
    is_read = bool(actors) and _read_state(clause, actors, scene)
    if not is_read and (passive := as_passive(clause)) and (patients := _actors(passive, scene)):
        is_read = read_handover(passive, patients[0], scene) or read_frames(
            passive, patients, scene
        )
    if actors and not is_read:
        read_event(clause, actors, scene)
    scene.last_subject = actors[0] if actors else NOBODY


def _actors(clause: Clause, scene: Scene) -> list[Thing]:
    words = conjuncts(clause.subject) if clause.subject else ()
    return [actor for word in words if (actor := referent(word, clause.piece, scene))]


def _read_state(clause: Clause, actors: list[Thing], scene: Scene) -> bool:
    actor = scene.last_subject = actors[0]
    read_birth(clause, actor, scene)
    return (
        read_renaming(clause, actor, scene)
        or read_handover(clause, actor, scene)
        or (read_attribute(clause, scene) and actor.noun not in KINDS["occasion"])
        or read_having(clause, actor, scene)
        or read_status(clause, scene)
        or read_parting(clause, actor, scene)
        or read_source(clause, actor, scene)
        or read_frames(clause, actors, scene)
    )
