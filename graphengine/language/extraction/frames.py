"""Reads a clause by the frames of data/frames.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from graphengine.language.extraction.clauses import Clause, conjuncts
from graphengine.language.extraction.dating import Sense, dating
from graphengine.language.extraction.kinds import KIND_TESTS, is_employer, is_named_person
from graphengine.language.extraction.lexicon import KINDS, MOOD, RELATIONS
from graphengine.language.extraction.recall import as_known
from graphengine.language.extraction.references import referent, site_meant
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.things import Thing
from graphengine.language.extraction.words import Word
from graphengine.language.relations import DATA, builtin_relations
from graphengine.language.times import TimePhrase


class Frame(NamedTuple):
    """`actor` and `other` are the kinds of the clause's subject and of its other party, if any."""

    rank: int
    relation: str
    sense: Sense
    actor: str
    other: str | None
    is_flipped: bool
    shares: bool


@cache
def _frames() -> dict[str, list[Frame]]:
    """By wording: "live in", "get job at"."""
    tables = tomllib.loads((DATA / "frames.toml").read_text(encoding="utf-8"))
    relations = {relation.name: relation for relation in builtin_relations()}
    found: dict[str, list[Frame]] = {}
    for rank, (name, table) in enumerate(tables.items()):
        shares = table.pop("shares", False)
        types = {"S": relations[name].subject_type, "O": relations[name].object_type}
        for sense, patterns in table.items():
            for first, *middle in map(str.split, patterns):
                other = middle.pop().partition(":")[2] if middle[-1][0] in "SO" else None
                actor = first[2:] or ("person" if types[first[0]] == "person" else "thing")
                frame = Frame(rank, name, sense, actor, other, first[0] == "O", shares)
                for words in product(*(part.split("|") for part in middle)):
                    found.setdefault(" ".join(words).replace("_", " "), []).append(frame)
    return found


def read_frames(clause: Clause, actors: list[Thing], scene: Scene) -> bool:
    """Whether any frame fits the clause."""
    if len(actors) == 2 and _read_mutual(clause, actors, scene):
        return True
    matches = [(frame, word) for path, word in _paths(clause) for frame in _frames().get(path, ())]
    matches.sort(key=lambda match: (match[1] is None, match[0].rank))
    taken: set[Word] = set()
    read: set[str] = set()
    for frame, word in matches:
        fitting = [actor for actor in actors if KIND_TESTS[frame.actor](actor)]
        if frame.sense == "happened" and clause.tense != "past" and not clause.is_perfect:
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


def _paths(clause: Clause) -> Iterator[tuple[str, Word | None]]:
    """Each wording that the clause could be, with the noun that would be the other party."""
    verb, direct = clause.verb, clause.object
    stems = [verb]
    if direct:
        yield verb, direct
        stems = [f"{verb} {direct.lower if direct.tag[0] in 'JV' else direct.lemma}", f"{verb} *"]
    if not direct or direct.first("det") is None:
        yield stems[0], None
    for stem in stems:
        for preposition, noun in clause.links:
            yield f"{stem} {preposition}", noun
        if there := next((w for w in clause.head.children if w.lower == "there"), None):
            yield from ((f"{stem} {preposition}", there) for preposition in ("at", "in", "to"))


def _others(word: Word, frame: Frame, clause: Clause, scene: Scene) -> list[Thing]:
    kind = frame.other or "thing"
    if kind == "school" and any(time.time and _spans_months(time.time) for time in clause.times):
        kind = "name"
    if word.lower == "there":
        site = site_meant(scene)
        return [site] if site and kind in ("place", "employer") and site.noun else []
    if kind in ("place", "street") and word.noun in KINDS["dwelling"] and not word.is_name:
        # "A flat in Leeds" and "our Leeds flat" both mean Leeds.
        inner = clause.link("in", "on") or next((w for w in word.children if w.is_name), None)
        word = inner or word
    if frame.sense == "happened" and word is not clause.object and word is not clause.links[0][1]:
        return []
    things = [referent(one, clause.piece, scene) for one in conjuncts(word)]
    if len(clause.times) > 1:
        del things[1:]  # Each has its own time, and the parse does not say which.
    if things[0] and things[0].article and not KIND_TESTS[kind](things[0]):
        return []
    return [thing for thing in things if thing and KIND_TESTS[kind](thing)]


def _spans_months(phrase: TimePhrase) -> bool:
    """What one attends from one month or year to another is a school, whatever its name."""
    return phrase.kind == "range" and phrase.period.precision in ("month", "year")


def _say(
    clause: Clause, frame: Frame, actors: list[Thing], others: list[Thing | None], scene: Scene
) -> None:
    when = dating(clause, frame.sense, scene)
    if when is None or _is_passing(frame, when, clause):
        return
    is_added = len(others) > 1 or _is_added(clause)
    side_by_side = False if is_added and frame.relation in RELATIONS["doubled"] else None
    for actor, other in product(actors, others):
        subject, object_ = (other, actor) if frame.is_flipped else (actor, other)
        if when.kind in ("ends", "retracts") and subject and object_:
            object_ = as_known(subject, frame.relation, object_, scene)
        if when.kind in ("ends", "retracts") or (subject and object_):
            scene.say(subject, frame.relation, object_, when, exclusive=side_by_side)
        if frame.relation == "works_as" and other:
            say_employer(clause, actor, when, scene)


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
    if clause.is_progressive and frame.relation in ("comes_from", "drives", "rides"):
        return frame.sense == "holds" and not clause.is_perfect and "now" not in clause.adverbs
    if frame.relation == "age" and clause.object:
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
        for frame in _frames().get(stem + ending, ()):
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
