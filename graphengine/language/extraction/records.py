"""Records: "Key: value" lines under a title."""

import re

from graphengine.language.extraction.attributes import Slot
from graphengine.language.extraction.lexicon import KINDS, LIST_KEYS, PEOPLE, RECORDS
from graphengine.language.extraction.references import tie_name
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.segments import Segment
from graphengine.language.extraction.things import Thing, date_name
from graphengine.language.times import find_phrases

_ASIDE = re.compile(r"\s*\([^()]*\)")
_ARROW = re.compile(r".*(?:->|→|=>)\s*")
_LIST_MARK = re.compile(r"\s*(?:[,;]|\band\b)\s*")
_EMPTY = frozenset(["", "n/a", "na", "none", "tbd", "tbc", "unknown", "-", "?", "unassigned"])
_PROPERTIES = KINDS["attribute"] | KINDS["role"] | KINDS["provider"]


def title_of(line: str, scene: Scene) -> Thing | None:
    """A heading that is a name. "Weekly sync, 7 May" is the heading of no one thing."""
    name = line.strip("*_ ")
    kinds = KINDS["occasion"] | RECORDS["genres"]
    if find_phrases(name, scene.episode.at) or not kinds.isdisjoint(name.lower().split()):
        return None
    return _named(name)


def _named(name: str) -> Thing:
    return Thing(name, name.lower().rpartition(" ")[2], is_name=not name.islower())


def read_field(field: Segment, scene: Scene, *, opens_record: bool) -> None:
    """`opens_record` if it is the first of several such lines."""
    key = field.key.lower().split()
    noun = tie_name(key[-1])
    written = _ARROW.sub("", scene.episode.text[field.start : field.end]).strip("*_ ")
    value, when = _value(written, noun, scene)
    if value.name.lower() in _EMPTY:
        return
    is_title_key = " ".join(key) in RECORDS["title_keys"] or noun in ("name", "id")
    if opens_record and (is_title_key or (scene.title is None and noun not in _PROPERTIES)):
        scene.title = _named(value.name if value.name[0].isalpha() else f"{field.key} {value.name}")
    elif scene.title and key[0] not in RECORDS["stale_keys"]:
        if noun in LIST_KEYS:
            for name in filter(None, _LIST_MARK.split(value.name)):
                scene.say(scene.title, LIST_KEYS[noun], _named(name), when)
        else:
            Slot(scene.title, " ".join([*key[:-1], noun]), noun).say(value, when, scene)
    elif len(key) > 1 and noun in _PROPERTIES and key[0] not in RECORDS["stale_keys"]:
        owner = field.key.rpartition(" ")[0]
        if not owner.istitle() or noun not in PEOPLE or key[0] not in KINDS["undertaking"]:
            Slot(_named(owner.removesuffix("'s")), noun, noun).say(value, when, scene)


def _value(written: str, noun: str, scene: Scene) -> tuple[Thing, Dating]:
    when = Dating("holds")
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
