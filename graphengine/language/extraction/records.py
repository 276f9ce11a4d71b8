"""Records: "Key: value" lines under a title."""

import re
from dataclasses import replace
from itertools import takewhile

from graphengine.language.extraction.lexicon import (
    KINDS,
    LIST_KEYS,
    RECORDS,
    in_dictionary,
    is_past_form,
)
from graphengine.language.extraction.references import tie_name
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.segments import Segment
from graphengine.language.extraction.slots import Slot
from graphengine.language.extraction.things import Thing, date_name
from graphengine.language.times import find_phrases

_ASIDE = re.compile(r"\s*\([^()]*\)")
_LIFE = re.compile(r"\( ?born\b|\d{4} ?[-–] ?[\w ,]{0,20}\d{4} ?\) was\b")
_ARROW = re.compile(r".*(?:->|→|=>)\s*")
_LIST_MARK = re.compile(r"\s*(?:[,;]|\band\b)\s*")
_EMPTY = frozenset(["", "n/a", "na", "none", "tbd", "tbc", "unknown", "-", "?", "unassigned"])
_PROPERTIES = KINDS["attribute"] | KINDS["role"] | KINDS["provider"]


def title_of(line: str, scene: Scene) -> Thing | None:
    """A heading that is a name. "Weekly sync, 7 May" is the heading of no one thing."""
    name = _ASIDE.sub("", line).strip("*_ ").partition(", ")[0]
    kinds = KINDS["occasion"] | RECORDS["genres"]
    if (
        not name
        or ":" in line
        or find_phrases(name, scene.episode.at)
        or not kinds.isdisjoint(name.lower().split())
    ):
        return None
    return replace(_named(name), is_person=bool(_LIFE.search(scene.episode.text, 0, 400)))


def _named(name: str) -> Thing:
    return Thing(name, name.lower().rpartition(" ")[2], is_name=not name.islower())


def read_record(segments: list[Segment], scene: Scene) -> None:
    """Reads the fields with which `segments` start."""
    fields = list(takewhile(lambda segment: segment.key, segments))
    text = scene.episode.text
    dates = [
        text[f.start : f.end]
        for f in segments[: len(fields) + 4]
        if f.key.lower() in RECORDS["date_keys"]
    ]
    phrases = find_phrases(dates[0], scene.episode.at) if dates else []
    when = Dating("starts", phrases[0].first) if phrases else Dating("holds")
    has_more = any(segment.key for segment in segments[1:4])
    for field in fields:
        if field.key.lower() not in RECORDS["date_keys"]:
            scene.span = field.start - len(field.key) - 2, field.end
            _read_field(field, when, scene, opens_record=has_more and field is fields[0])


def _read_field(field: Segment, when: Dating, scene: Scene, *, opens_record: bool) -> None:
    key = field.key.lower().split()
    key = key[1:] if key[1:] and key[0] in RECORDS["fresh_keys"] else key
    noun = tie_name(key[-1])
    written = _ARROW.sub("", scene.episode.text[field.start : field.end]).strip("*_ ")
    value, own_time = _value(written, noun, scene)
    when = own_time or when
    if value.name.lower() in _EMPTY or key[0] in RECORDS["stale_keys"] or is_past_form(noun):
        return
    is_title_key = " ".join(key) in RECORDS["title_keys"]
    is_unknown_key = scene.title is None and noun not in _PROPERTIES and not value.is_value
    is_unknown_key = is_unknown_key and value.name.count(" ") < 4
    if opens_record and (is_title_key or is_unknown_key):
        name = value.name.partition(", ")[0] if is_title_key else value.name
        scene.title = _named(f"{field.key} {name}" if name[0].isdigit() else name)
    elif scene.title and noun in LIST_KEYS:
        for name in filter(None, _LIST_MARK.split(value.name)):
            scene.say(scene.title, LIST_KEYS[noun], _named(name), when)
    elif scene.title:
        if scene.title.is_name or noun in _PROPERTIES:
            Slot(scene.title, " ".join([*key[:-1], noun]), noun).say(value, when, scene)
    elif (
        len(key) > 1
        and noun in _PROPERTIES
        and scene.ontology.resolve(field.key)[0] not in scene.ontology
    ):
        owner = field.key.rpartition(" ")[0].removesuffix("'s")
        if not in_dictionary(key[0]) or len(key) > 2:
            Slot(_named(owner), noun, noun).say(value, when, scene)


def _value(written: str, noun: str, scene: Scene) -> tuple[Thing, Dating | None]:
    when = None
    name = _ASIDE.sub("", written).rstrip(".;, ")
    for phrase in find_phrases(written, scene.episode.at):
        said = written[slice(*phrase.span)]
        if said == name and noun not in ("birthday", "birth", "dob"):
            name = date_name(said, phrase)
        elif phrase.span[0] and phrase.kind in ("since", "range", "until"):
            is_range = phrase.kind == "range"
            when = Dating("during" if is_range else "holds", phrase.first, phrase.last)
            name = _ASIDE.sub("", written.replace(said, "")).strip(".;, ")
    thing = _named(name)
    if name.lstrip("$£€¥₹+")[:1].isdigit():
        thing = Thing(name, is_value=True)
    return thing, when
