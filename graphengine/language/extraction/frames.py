"""Reads a clause by the frames of data/frames.toml."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import dating
from graphengine.language.extraction.frame_kinds import KIND_TESTS
from graphengine.language.extraction.frame_table import Frame, frames
from graphengine.language.extraction.kinds import is_employer, is_named_person
from graphengine.language.extraction.lexicon import GRAMMAR, KINDS, MOOD, RELATIONS, VAGUE
from graphengine.language.extraction.recall import as_known, holding, is_short_for
from graphengine.language.extraction.references import is_past_tie, referent, site_meant
from graphengine.language.extraction.revisions import admits_mistake
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.segments import words_of
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word
from graphengine.language.times import TimePhrase

_SECOND_THOUGHT = re.compile(r"(?i)\b(?:after all|turns out|actually|sorry)\b")


def read_frames(clause: Clause, actors: list[Thing], scene: Scene) -> bool:
    """Whether any frame fits the clause."""
    if len(actors) == 2 and _read_mutual(clause, actors, scene):
        return True
    matches = [(frame, word) for path, word in _paths(clause) for frame in frames().get(path, ())]
    matches.sort(key=lambda match: (match[1] is None, match[0].rank))
    taken: set[Word] = set()
    read: set[str] = set()
    for frame, word in matches:
        fitting = [actor for actor in actors if KIND_TESTS[frame.actor](actor)]
        if frame.sense == "happened" and clause.tense != "past" and not clause.is_perfect:
            continue
        if frame.sense == "settled" and not _is_long(clause):
            continue
        if not fitting or word in taken or (word is None) != (frame.other is None):
            continue
        if word is None:
            if frame.relation not in read:
                _say(clause, frame, fitting, [None], scene)
                read.add(frame.relation)
        elif others := _others(word, frame, clause, scene):
            _say(clause, frame, fitting, [*others], scene)
            read.add(frame.relation)
            if not frame.shares:
                taken.add(word)
    return bool(read)


def _is_long(clause: Clause) -> bool:
    """Whether it has gone on, or went on, for a year or so."""
    phrases = [word.time for word in clause.times if word.time]
    kinds = ("since", "duration", "range") if clause.is_perfect else ("range",)
    return any(one.kind in kinds and one.period.precision == "year" for one in phrases)


def _paths(clause: Clause) -> Iterator[tuple[str, Word | None]]:
    """Each wording that the clause could be, with the noun that would be the other party."""
    verb, direct = clause.verb, clause.object
    stems = [verb]
    if direct:
        yield verb, direct
        stems = [f"{verb} {direct.lower if direct.tag[0] in 'JV' else direct.lemma}", f"{verb} *"]
    if not direct or direct.first("det") is None:
        yield stems[0], None
    for date in clause.piece.words[clause.head.index :] if direct and not direct.time else ():
        if date.time:
            yield stems[0], date
    if verb in ("start", "begin") and clause.times and not (direct or clause.links):
        yield "start at", clause.head
    for stem in stems:
        for preposition, noun in clause.links:
            yield f"{stem} {preposition}", noun
        if there := next((w for w in clause.head.children if w.lower == "there"), None):
            yield from ((f"{stem} {preposition}", there) for preposition in ("at", "in", "to"))


def _others(word: Word, frame: Frame, clause: Clause, scene: Scene) -> list[Thing]:
    kind = frame.other or "thing"
    if kind == "school" and any(time.time and _spans_months(time.time) for time in clause.times):
        kind = "name"
    if word is clause.head and MOOD["hiring"].isdisjoint(words_of(scene.episode.text[:400])):
        return []
    if word is clause.object and clause.piece.at(word.index + 1) in ("a", "an") and word.is_name:
        return []  # "I bought Bo a bike."
    if kind == "company" and word is clause.object and _is_an_errand(clause):
        return []
    if word.lower == "there" or word is clause.head:
        site = site_meant(scene)
        return [site] if site and kind in ("place", "employer") and site.noun else []
    if kind in ("place", "street") and word.noun in KINDS["dwelling"] and not word.is_name:
        # "A flat in Leeds" and "our Leeds flat" both mean Leeds.
        inner = clause.link("in", "on") or next((w for w in word.children if w.is_name), None)
        word = inner or word
    if frame.sense == "happened" and word is not clause.object and word is not clause.links[0][1]:
        return []
    if any(child.lower in MOOD["hoped_for"] for child in word.children) and frame.sense == "holds":
        return []
    things = [referent(one, clause.piece, scene) for one in conjuncts(word)]
    if len(clause.times) > 1:
        del things[1:]  # Each has its own time, and the parse does not say which.
    if things[0] and things[0].article and not KIND_TESTS[kind](things[0]):
        return []
    return [thing for thing in things if thing and KIND_TESTS[kind](thing)]


def _is_an_errand(clause: Clause) -> bool:
    """ "I left Bo at the station", "I joined Bo for lunch"."""
    purpose = clause.link("for")
    is_occasion = purpose is not None and purpose.noun in KINDS["occasion"] | VAGUE["alone"]
    after = clause.piece.at(clause.object.index + 1) if clause.object else ""
    return is_occasion or after in (
        "at",
        "open",
        "alone",
        "behind",
        "running",
        "on",
        "a",
        "outside",
    )


def _spans_months(phrase: TimePhrase) -> bool:
    """What one attends from one month or year to another is a school, whatever its name."""
    return phrase.kind == "range" and phrase.period.precision in ("month", "year")


def _say(
    clause: Clause, frame: Frame, actors: list[Thing], others: list[Thing | None], scene: Scene
) -> None:
    when = dating(clause, frame.sense, scene)
    if when is None and clause.is_negated and frame.sense == "holds":
        _deny(clause, frame, [other for other in others if other], actors, scene)
    if when is None or _is_passing(frame, when, clause):
        return
    if (
        frame.relation == "works_as"
        and others[0]
        and others[0].name.split()[0] in MOOD["past_ties"]
    ):
        when, others = Dating("during"), [replace(others[0], name=others[0].name.split(" ", 1)[-1])]
    elif frame.relation == "works_as" and clause.object and is_past_tie(clause.object):
        return
    is_added = len(others) > 1 or _is_added(clause)
    side_by_side = False if is_added and frame.relation in RELATIONS["doubled"] else None
    if frame.relation == "age" and others[0]:
        others = [replace(others[0], name=others[0].name.split()[0])]
    for actor, other in product(actors, others):
        subject, object_ = (other, actor) if frame.is_flipped else (actor, other)
        if when.kind in ("ends", "retracts") and subject and object_:
            object_ = as_known(subject, frame.relation, object_, scene)
        if when.kind in ("ends", "retracts") or (subject and object_):
            scene.say(subject, frame.relation, object_, when, exclusive=side_by_side)
        if frame.relation == "works_as" and other:
            say_employer(clause, actor, when, scene)


def _deny(
    clause: Clause, frame: Frame, values: list[Thing], actors: list[Thing], scene: Scene
) -> None:
    """A plain denial bears only on what has just been said."""
    if clause.tense != "present" or clause.times or clause.is_progressive or clause.is_perfect:
        return
    if sum(word != "after" for word, _ in clause.links) > 1 or not clause.adverbs <= GRAMMAR[
        "light_adverbs"
    ] | {"after", "all"}:
        return  # "Not on Fridays", "not much".
    nearby = scene.episode.text[max(scene.span[0] - 200, 0) : scene.span[1] + 200]
    is_correction = _SECOND_THOUGHT.search(scene.sentence) or admits_mistake(nearby)
    for actor, other in product(actors, values):
        for holder, value in ((actor, other), (other, actor)):
            for one in holding(value, scene):
                if one.statement.relation == frame.relation and is_short_for(
                    holder.name, one.holder
                ):
                    one.say(one.value, Dating("retracts" if is_correction else "ends"), scene)


def _is_added(clause: Clause) -> bool:
    """ "I also work at", "a second job at". A leading "Also," only changes the subject."""
    words = clause.piece.words[clause.subject.index if clause.subject else 0 :]
    said = " ".join(word.lower for word in words)
    is_also = any(word.lower == "also" and word.head is clause.head for word in words)
    return is_also or any(cue in said for cue in MOOD["added"])


def say_employer(clause: Clause, worker: Thing, when: Dating, scene: Scene) -> None:
    """ "A nurse at St Ann's" names a workplace too."""
    word = clause.link("at", "with", "for")
    employer = word and referent(word, clause.piece, scene)
    if employer and is_employer(employer) and when.kind != "ends":
        is_promotion = when.kind == "starts" and clause.action in ("promote", "become")
        if not (is_promotion and (when.start or scene.is_history)):
            when = Dating("holds") if is_promotion else when
            scene.say(worker, "works_at", employer, when, exclusive=not _is_added(clause))


def _is_passing(frame: Frame, when: Dating, clause: Clause) -> bool:
    """ "I played tennis yesterday" is an occasion, and no state."""
    if clause.verb == "have" and when.kind == "during" and clause.phase != "formerly":
        return when.start is None or when.start == when.end
    if frame.relation == "studies_at" and clause.verb == "go" and clause.times:
        return (when.kind != "holds" and when.start == when.end) or when.kind == "starts"
    if (
        clause.is_progressive
        and frame.relation in ("comes_from", "drives", "rides", "studies_at")
        and clause.verb not in ("study", "attend", "read")
    ):
        return frame.sense == "holds" and not clause.is_perfect and "now" not in clause.adverbs
    if frame.relation == "lives_in" and clause.verb == "rent":
        return clause.link("to") is not None
    if frame.relation == "lives_in" and clause.verb == "leave":
        return when.end is None or when.end.precision not in ("month", "year")
    if frame.relation == "age" and clause.object:
        if clause.object.first("det") or when.kind == "during":
            return True
        return clause.piece.at(clause.object.index + 1) not in (
            "",
            "old",
            "now",
            ",",
            "and",
            "years",
        )
    if frame.relation not in RELATIONS["fleeting"] or frame.sense != "holds":
        return False
    is_one_unit = when.start is None or when.end is None or when.start.start == when.end.start
    return when.kind == "during" and is_one_unit and clause.phase != "formerly"


def _read_mutual(clause: Clause, pair: list[Thing], scene: Scene) -> bool:
    """ "Ines and I got married" is "Ines got married to me"."""
    if not all(map(is_named_person, pair)):
        return False
    stem = clause.verb
    if clause.object:
        stem += f" {clause.object.lower if clause.object.tag[0] in 'JV' else clause.object.lemma}"
    elif "together" in clause.adverbs and stem == "get":
        stem += " together"
    for ending in (" with", " to", " from", ""):
        for frame in frames().get(stem + ending, ()):
            is_mutual = scene.ontology[frame.relation].symmetric and frame.other
            if is_mutual and not any(n.is_name for p, n in clause.links if p == ending.strip()):
                if (
                    frame.relation in ("lives_with", "works_with")
                    and "together" not in clause.adverbs
                ):
                    continue
                first, second = sorted(pair, key=lambda person: not person.is_speaker)
                _say(clause, frame, [first], [second], scene)
                return True
    return False
