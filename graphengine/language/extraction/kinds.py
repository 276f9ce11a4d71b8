"""Tests for what kind of thing a noun phrase names."""

import re

from graphengine.language.extraction.lexicon import KINDS, VAGUE
from graphengine.language.extraction.things import Thing

_MONEY = re.compile(
    r"(?i)[$£€¥₹]|\d\s?k\b|\b(?:dollar|euro|pound|quid|buck|kron|franc|yen|rupee|usd|eur|gbp)"
)
_IMPERSONAL = ("undertaking", "group", "occasion", "unit", "language", "software")
_BODIES = ("car", "van", "truck", "pickup")
_EXTRAS = KINDS["accessory"]
UNOWNED = ("this", "that", "these", "those", "any", "no", "your", "each", "every", "all", "both")


def mentions(thing: Thing, kind: str) -> bool:
    return not KINDS[kind].isdisjoint(thing.terms)


def is_concrete(thing: Thing) -> bool:
    """Whether it says enough to be worth a fact."""
    if thing.time or (thing.is_number and len(thing.words) == 1):
        return False
    if thing.is_name or thing.is_speaker:
        return True
    is_adjective = bool(thing.words) and all(word.tag[:2] in ("JJ", "RB") for word in thing.words)
    is_vague = thing.noun in VAGUE["nouns"] and not any(word.is_name for word in thing.words)
    is_vague |= len(thing.words) == 1 and thing.noun in VAGUE["alone"]
    return not (is_adjective or is_vague or thing.article in UNOWNED or len(thing.words) > 7)


def is_name(thing: Thing) -> bool:
    return thing.is_name and not thing.is_speaker


def is_body(thing: Thing) -> bool:
    """A company or an institution, by its name or its noun."""
    named = thing.is_name and mentions(thing, "organisation")
    return not thing.is_person and (named or thing.noun in KINDS["organisation"])


def is_person(thing: Thing) -> bool:
    """Whether it could be one: a bare name can."""
    if thing.is_person:
        return True
    other = any(mentions(thing, kind) for kind in _IMPERSONAL)
    other = other or is_known_place(thing) or thing.noun in KINDS["school"] | KINDS["company"]
    is_coded = any(character.isdigit() for character in thing.name) and "," not in thing.name
    return thing.is_name and not (other or is_coded or thing.article or is_body(thing))


def is_named_person(thing: Thing) -> bool:
    return is_person(thing) and (thing.is_name or thing.is_speaker)


def is_party(thing: Thing) -> bool:
    """A person, a team or a body: something that can act."""
    return thing.is_person or thing.is_name or (thing.noun in KINDS["group"] and " " in thing.name)


def is_known_place(thing: Thing) -> bool:
    return thing.name.lower() in KINDS["place"]


def is_place(thing: Thing) -> bool:
    if is_known_place(thing) or is_street(thing):
        return True
    if thing.is_person or thing.name.lower() in KINDS["not_place"] or mentions(thing, "software"):
        return False
    others = ("unit", "group", "organisation", "vehicle", "company", "phone", "medication")
    other = any(thing.noun in KINDS[kind] for kind in others)
    is_bare = len(thing.words) == 1 and not thing.article and thing.words[0].tag == "NNP"
    return (thing.is_name or is_bare) and not other and not re.search(r"\d", thing.name)


def is_street(thing: Thing) -> bool:
    return thing.noun in KINDS["street"] and (thing.is_name or thing.is_number)


def is_company(thing: Thing) -> bool:
    """A name that is not plainly something else."""
    is_loose = len(thing.words) == 1 and thing.words[0].tag == "NNP" and not thing.article
    if not (is_name(thing) or is_loose) or thing.is_person or is_known_place(thing):
        return False
    if (thing.article == "the" and not is_body(thing)) or _is_code(thing):
        return False
    others = ("group", "unit", "occasion", "pastime", "played", "medication", "street")
    is_group = any(thing.noun in KINDS[kind] for kind in others) and thing.noun != "group"
    return not (is_group or thing.name.lower() in KINDS["not_place"] or is_medication(thing))


def _is_code(thing: Thing) -> bool:
    """ "L5" is a grade, and "5 Oak" a class."""
    return bool(re.fullmatch(r"[A-Z]\d|\d+ .*", thing.name))


def is_employer(thing: Thing) -> bool:
    is_bare = len(thing.words) == 1 and not thing.article and thing.words[0].tag == "NNP"
    named = (is_name(thing) or is_bare) and not thing.is_person and not thing.name[0].isdigit()
    named = named and not is_known_place(thing)
    return (named or is_body(thing)) and thing.name.lower() not in ("home", "night", "school")


def is_job(thing: Thing) -> bool:
    is_title = bool(thing.words) and thing.words[0].lower in ("head", "director", "vp", "chief")
    endings = ("ologist", "ician", "iatrist")
    listed = thing.noun in KINDS["job"] or thing.noun.endswith(endings) or is_title
    modifiers = [child for word in thing.words for child in word.children]
    praised = any(word.tag in ("JJR", "JJS") or word.lower in VAGUE["praise"] for word in modifiers)
    return listed and not praised and thing.article in ("a", "an", "") and thing.noun != "student"


def is_medication(thing: Thing) -> bool:
    endings = tuple(KINDS["medication_endings"])
    return any(term in KINDS["medication"] or term.endswith(endings) for term in thing.terms)


def is_work(thing: Thing) -> bool:
    """A project, a system or the like."""
    if thing.is_person or thing.article in ("a", "an") or not is_concrete(thing):
        return False
    is_premises = thing.noun in KINDS["organisation"] or mentions(thing, "vehicle")
    named = thing.is_name and not thing.article
    return not is_premises and (named or thing.noun in KINDS["undertaking"] | KINDS["unit"])


def is_undertaking(thing: Thing) -> bool:
    """Something that a person can run or manage."""
    if (
        thing.is_person
        or mentions(thing, "race")
        or mentions(thing, "software")
        or not is_concrete(thing)
    ):
        return False
    lists = ("undertaking", "unit", "group", "organisation")
    return thing.is_name or any(thing.noun in KINDS[kind] for kind in lists)


def is_amount(thing: Thing) -> bool:
    return thing.is_number


def is_money(thing: Thing) -> bool:
    return thing.is_number and bool(_MONEY.search(thing.name))


def is_taste(thing: Thing) -> bool:
    """Something liked in general. "I love the colours!" is about the photo in hand."""
    return is_concrete(thing) and not thing.is_person and (thing.is_name or not thing.article)


def is_vehicle(thing: Thing) -> bool:
    is_listed = thing.noun in KINDS["vehicle"]
    is_model = thing.is_name or (len(thing.words) == 2 and thing.words[0].lower not in _BODIES)
    return is_listed or (is_model and mentions(thing, "vehicle") and thing.noun not in _EXTRAS)


def is_phone(thing: Thing) -> bool:
    return thing.name.lower().split()[0] in KINDS["phone"] and thing.noun not in _EXTRAS
