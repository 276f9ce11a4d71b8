"""Corrections: a value or a date that was wrong, and what takes its place."""

import re
from difflib import SequenceMatcher

from graphengine.language.extraction.kinds import is_known_place
from graphengine.language.extraction.lexicon import ARTICLES, FUNCTION_WORDS, is_past_form
from graphengine.language.extraction.recall import Recalled, assertions, is_short_for
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.things import Thing, date_name
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.model.claims import SAME_AS, Statement

_ADMISSION = re.compile(
    r"(?i)\bi meant\b(?! to (?!say|write|type))|^\W*correction\b|\btypo\b|\bmy (?:mistake|bad)\b"
    r"|\b(?:was|(?:got|had) (?:it|that|this)|told you) wrong\b|\bmis(?:spoke|read|typed|remembered)"
    r"|\bmixed (?:\w+ )?up\b|\bautocorrect|\bin error\b|\bby mistake\b|\bscratch that\b"
)
_ALL_ALONG = re.compile(r"(?i)\b(?:always been|was always|all along|the whole time)\b")
_APOLOGY = re.compile(r"(?i)\b(?:sorry|oops|whoops|actually|wait)\b|^no\b")
_VALUE = r"(?:\d,\d|[^,;!?()]){1,60}?"
_END = (
    r"\s*(?:[,;!?()]|\.(?!\S)|\s[-–—]\s|$"
    r"|\b(?:lol|sorry|instead|actually|all along|the whole time)\b)"
)
_FRAGMENT = re.compile(
    r"(?i)(?=(?P<cue>(?P<firm>\b(?:meant(?: to (?:say|write|type))?|make that"
    r"|change (?:that|it) to|(?:that|it) should (?:be|say|read|have been)|correction:)\s|^\*)"
    r"|\b(?:it|that)(?:['’]?s| is| was| has)(?: actually| really| always been| always)? "
    r"|^(?:sorry|oops|no|actually),? )"
    rf"\s*(?P<new>{_VALUE})(?:,? not (?P<old>{_VALUE}))?"
    rf"(?<!\bDr)(?<!\bMr)(?<!\bMs)(?!,\d|, not ){_END})"
)
_CONTRAST = re.compile(rf"(?i)(?:, | and | - )not (?P<old>{_VALUE})(?!,\d){_END}")


def admits_mistake(sentence: str) -> bool:
    return bool(_ADMISSION.search(sentence))


def read_fragment(scene: Scene, *, admitted: bool) -> bool:
    """ "Sorry, I meant Porto": a value alone, to go in the place of an earlier one."""
    for match in _FRAGMENT.finditer(scene.sentence):
        new, old = _bare(re.split(r" (?:I|i|we|that) ", match["new"])[0]), _bare(match["old"] or "")
        is_meant = (
            match["firm"]
            or (
                (admitted or _ALL_ALONG.search(scene.sentence))
                and match["cue"][:2].lower() in ("it", "th")
            )
            or old
        )
        if not is_meant or not new or "now" in scene.terms:
            continue
        phrases = find_phrases(match["new"], scene.episode.at)
        phrase = next((p for p in phrases if p.span[1] - p.span[0] >= len(new)), None)
        if phrase is None and not _is_a_value(new):
            continue
        if not phrase and _follow_denial(new, scene):
            return True
        candidates = _candidates(old if phrase is None else "", scene)
        if phrase and _redate(candidates, new, phrase, scene):
            return True
        if not phrase and (mistakes := _mistakes(candidates, new, is_named=bool(old))):
            for mistake in mistakes:
                _replace(mistake, Thing(new, is_value=_has_amount(new)), scene)
            return True
    return False


def _follow_denial(new: str, scene: Scene) -> bool:
    """ "I was never allergic to nuts. It was sesame all along"."""
    last = scene.statements[-1] if scene.statements else None
    if not (last and last.kind == "retracts" and last.subject and last.object):
        return False
    if scene.ontology[last.relation].cardinality == "one_to_many":
        return False
    value = Thing(new, is_value=_has_amount(new))
    scene.say(
        Thing.of(last.subject, last.relies_on), last.relation, value, Dating("holds"), corrects=True
    )
    return True


def _bare(value: str) -> str:
    words = value.strip(' .*"“”').split()
    while words and words[0].lower() in ARTICLES | {"in", "at", "to", "on", "with", "for"}:
        words.pop(0)
    return " ".join(words)


def _is_a_value(text: str) -> bool:
    words = [word for word in text.split() if word.islower() or word == "I"]
    clausal = (w.lower().partition("'")[0] in FUNCTION_WORDS - {"of"} for w in words)
    return len(text.split()) <= 5 and not any(clausal) and not any(map(is_past_form, words))


def _has_amount(name: str) -> bool:
    return name.lstrip("$£€¥₹+")[:1].isdigit()


def _candidates(old: str, scene: Scene) -> list[Recalled]:
    """Those with the wrong value if it is named, or else what the speaker said last."""
    known = assertions(scene)
    if old:
        return [one for one in known if is_short_for(old, one.value)]
    own = (s for s in scene.earlier() if s.episode.speaker == scene.episode.speaker)
    latest = scene if scene.statements else next(own, None)
    said = set(map(id, latest.recent)) if latest else set()
    return [one for one in known if id(one.statement) in said]


def _mistakes(candidates: list[Recalled], new: str, *, is_named: bool) -> list[Recalled]:
    """All that have the one value that `new` could replace. Nothing, if there is a choice."""
    candidates = [one for one in candidates if not is_short_for(one.value.name, Thing(new))]
    if not is_named:
        candidates = [c for c in candidates if _has_amount(c.value.name) == _has_amount(new)]
    is_place = is_known_place(Thing(new))
    for narrowed in (
        candidates,
        [one for one in candidates if SequenceMatcher(None, one.value.name, new).ratio() > 0.6],
        [one for one in candidates if one.statement.kind != "ends"],
        [one for one in candidates if one.statement.kind != "ends" and _is_place(one) == is_place],
        [one for one in candidates if one.value.name.islower() == new.islower()],
    ):
        if len({one.value.name for one in narrowed}) == 1:
            return narrowed
    return []


def _is_place(one: Recalled) -> bool:
    return any(mention.type == "place" for mention in one.statement.mentions)


def _replace(mistake: Recalled, value: Thing, scene: Scene) -> None:
    said = mistake.statement
    mistake.say(mistake.value, Dating("retracts"), scene)
    if said.kind in ("ends", "happened"):
        mistake.say(value, Dating(said.kind, said.start, said.end), scene)
    else:
        when = Dating(said.kind, said.start, said.end) if said.start else Dating("holds")
        mistake.say(value, when, scene, corrects=True)


def _redate(candidates: list[Recalled], said: str, phrase: TimePhrase, scene: Scene) -> bool:
    """The new date is a better value, or a better time for the same value."""
    valued = [one for one in candidates if one.statement.relation.endswith(("date", "deadline"))]
    if len(valued) == 1:
        _replace(valued[0], Thing(date_name(said, phrase), is_value=True), scene)
        return True
    dated = [one for one in candidates if one.statement.start or one.statement.end]
    if len({(one.statement.start or one.statement.end) for one in dated}) != 1:
        return False
    for one in dated:
        unit = one.statement.start or one.statement.end
        is_ahead = bool(unit and unit.start and unit.start > scene.episode.at)
        again = find_phrases(scene.sentence, scene.episode.at, "future" if is_ahead else "past")
        move(one, next((p for p in again if said in scene.sentence[slice(*p.span)]), phrase), scene)
    return True


def move(one: Recalled, phrase: TimePhrase, scene: Scene) -> None:
    unit, kind = phrase.last or phrase.first, one.statement.kind
    if kind == "happened":
        one.say(one.value, Dating("retracts"), scene)
    when = Dating("ends", end=unit) if kind == "ends" else Dating(kind, unit)
    one.say(one.value, when, scene, corrects=kind != "happened")


def mark_corrections(first: int, scene: Scene, *, admitted: bool) -> None:
    """Makes corrections of the statements from `first` on, if their sentence says that they are."""
    said = [s for s in scene.statements[first:] if s.kind in ("starts", "holds", "during")]
    said = [statement for statement in said if statement.relation != SAME_AS]
    contrast = _CONTRAST.search(scene.sentence) if "now" not in scene.terms else None
    old = _bare(contrast["old"]) if contrast else ""
    is_all_along = bool(_ALL_ALONG.search(scene.sentence))
    if not said or not (admitted or old or is_all_along):
        return
    new = scene.statements[first:]
    del scene.statements[first:]
    known = assertions(scene)
    for statement in new:
        in_slot = [one for one in known if _shares_slot(one.statement, statement, one)]
        wrong = [one for one in in_slot if old and is_short_for(old, one.value)]
        is_single = (
            statement.exclusive or scene.ontology[statement.relation].cardinality != "many_to_many"
        )
        is_sorry = admitted or bool(old and _APOLOGY.search(scene.sentence))
        # After an apology of its own, a dated change is news: "My bad. I joined Norde on Monday."
        if statement.kind == "starts" and statement.start and not admits_mistake(scene.sentence):
            is_redated = any(one.statement.mentions == statement.mentions for one in in_slot)
            is_sorry = is_sorry and (bool(old) or is_redated)
        is_sorry = is_sorry or (is_all_along and is_single and bool(in_slot))
        corrects = statement in said and bool(
            wrong or (is_sorry and (in_slot or (is_single and len(said) == 1)))
        )
        for one in wrong[:1] if corrects else ():
            one.say(one.value, Dating("retracts"), scene)
        scene.statements.append(statement.model_copy(update={"corrects": corrects}))


def _shares_slot(earlier: Statement, later: Statement, recalled: Recalled) -> bool:
    holder = later.object if recalled.value_is_subject else later.subject
    is_same = holder is not None and is_short_for(holder.name, recalled.holder)
    return is_same and earlier.relation == later.relation
