"""The kinds that data/frames.toml names, each with its test."""

import re
from collections.abc import Callable

from graphengine.language.extraction.kinds import (
    UNOWNED,
    is_amount,
    is_body,
    is_company,
    is_concrete,
    is_employer,
    is_job,
    is_known_place,
    is_medication,
    is_money,
    is_name,
    is_named_person,
    is_party,
    is_person,
    is_phone,
    is_place,
    is_street,
    is_taste,
    is_undertaking,
    is_vehicle,
    is_work,
    mentions,
)
from graphengine.language.extraction.lexicon import KINDS
from graphengine.language.extraction.things import Thing

Test = Callable[[Thing], bool]


def _listed(kind: str) -> Test:
    def test(thing: Thing) -> bool:
        forms = (thing.noun, thing.name.lower().rpartition(" ")[2])
        return not KINDS[kind].isdisjoint(forms) and thing.article not in UNOWNED

    return test


def _is_subject_of_study(thing: Thing) -> bool:
    listed = any(
        thing.noun in KINDS[kind] for kind in ("language", "pastime", "played", "discipline")
    )
    return listed or (is_name(thing) and not thing.is_person and not thing.article)


def _is_release(thing: Thing) -> bool:
    """ "Postgres 14", "v2.1", "version 3"."""
    is_numbered = re.search(r" v?\d[\d.]*$", thing.name) and mentions(thing, "software")
    return bool(is_numbered or re.fullmatch(r"(?:v|version )\d[\d.]*|\d+(?:\.\d+){2}", thing.name))


def _is_durable(thing: Thing) -> bool:
    """Nobody would say that they own the milk or the ticket that they bought."""
    is_counted = thing.is_name or bool(thing.article)
    is_kept = not thing.is_person and thing.noun not in KINDS["consumable"]
    return is_concrete(thing) and is_counted and is_kept


def _is_gym(thing: Thing) -> bool:
    return is_name(thing) and not thing.is_person and not mentions(thing, "school")


KIND_TESTS: dict[str, Test] = {
    "vehicle": is_vehicle,
    "phone": is_phone,
    "release": _is_release,
    "gym": _is_gym,
    "property": lambda thing: is_concrete(thing) and not thing.is_person,
    "award": lambda thing: is_concrete(thing) and mentions(thing, "prize"),
    "durable": _is_durable,
    "machine": lambda t: not t.is_person and t.article not in ("a", "an") and is_concrete(t),
    "belonging": lambda thing: is_concrete(thing) and not is_person(thing),
    "thing": is_concrete,
    "name": is_name,
    "person": is_person,
    "named_person": is_named_person,
    "party": is_party,
    "body": is_body,
    "company": is_company,
    "employer": is_employer,
    "place": is_place,
    "known_place": is_known_place,
    "street": is_street,
    "job": is_job,
    "medication": is_medication,
    "work": is_work,
    "undertaking": is_undertaking,
    "amount": is_amount,
    "money": is_money,
    "taste": is_taste,
    "subject": _is_subject_of_study,
    "date": lambda thing: thing.time is not None,
    "age": lambda thing: bool(re.fullmatch(r"[1-9]\d?( (years|yrs)( old)?)?", thing.name)),
    "charge": lambda thing: is_undertaking(thing) and thing.article not in ("a", "an"),
    "department": lambda t: (
        t.noun in KINDS["unit"] or (t.noun in ("department", "division") and " " in t.name)
    ),
    "team": lambda t: t.noun in ("team", "squad") and " " in t.name and t.article in ("the", ""),
    "office": lambda thing: thing.noun in ("office", "branch") and " " in thing.name,
    "premises": lambda thing: thing.noun in KINDS["premises"] and thing.article not in ("a", "an"),
    "venue": lambda t: is_place(t) or (is_name(t) and not t.is_person) or t.noun == "room",
    "system": lambda thing: is_work(thing) and (not is_person(thing) or thing.name.islower()),
    "model": lambda t: (
        t.article in ("a", "an")
        and (t.is_name or mentions(t, "vehicle"))
        and t.noun not in KINDS["degree"]
    ),
    "duty": lambda t: is_concrete(t) and not t.is_person and t.article not in ("a", "an"),
    "activity": lambda thing: is_concrete(thing) and thing.article in ("", "the"),
    "public_office": lambda t: (
        t.name.lower().split()[0] in KINDS["public_office"] and " " in t.name
    ),
    "leader": lambda thing: is_person(thing) or thing.noun in KINDS["group"],
    "software": lambda thing: thing.is_name and mentions(thing, "software"),
    "diet": lambda t: t.noun in KINDS["diet"] or (t.noun == "diet" and mentions(t, "diet")),
    "school": lambda thing: thing.is_name and mentions(thing, "school"),
    "prize": lambda thing: is_concrete(thing) and (thing.is_name or mentions(thing, "prize")),
} | {
    kind: _listed(kind)
    for kind in (
        "pet",
        "language",
        "condition",
        "pastime",
        "played",
        "group",
        "occasion",
        "database",
        "discipline",
    )
}
