"""Random stories: plain ones that the oracle can judge, and ones with every kind of claim."""

import os
from datetime import timedelta

from hypothesis import Phase, settings
from hypothesis import strategies as st

from tests.properties.oracle import RELATIONS, Said, day

SUBJECTS, OBJECTS = ["Ada", "Bram"], ["Oslo", "Quito", "Riga"]
RELATION_NAMES = [relation.name for relation in RELATIONS]
DAYS = 12


def examples(count):
    """GRAPHENGINE_TEST_EFFORT=20 tries twenty times as many."""
    effort = int(os.environ.get("GRAPHENGINE_TEST_EFFORT", 1))
    # Tests with few examples have slow ones, and shrinking those would take minutes.
    phases = [Phase.explicit, Phase.generate, *[Phase.shrink] * (count >= 100)]
    return settings(max_examples=count * effort, phases=phases)


@st.composite
def plain_claims(draw, relations=RELATION_NAMES, kinds=("starts", "holds", "ends", "during")):
    """Claims of one relation over few days, so that they collide."""
    relation, claims = draw(st.sampled_from(relations)), []
    days = st.integers(0, DAYS - 1)
    for seq in range(draw(st.integers(2, 9))):
        kind, at = draw(st.sampled_from(kinds)), draw(days)
        time = at if kind == "holds" else draw(days)
        until = time + draw(st.integers(1, 5)) if kind == "during" else None
        edge = draw(st.sampled_from(SUBJECTS)), relation, draw(st.sampled_from(OBJECTS))
        claims.append(Said(kind, *edge, time, until, at, seq))
    return claims


def line_of(said):
    """The claim in the words that `RuleExtractor` reads."""
    line = f"{said.kind} {' '.join(said.edge)}"
    if said.kind == "holds":
        return line
    if said.kind == "ends":
        return f"{line} until {(day(said.time) - timedelta(hours=1)).isoformat()}"
    line += f" from {day(said.time).isoformat()}"
    return line + (f" until {day(said.until).isoformat()}" if said.until else "")


_KINDS = ["starts"] * 4 + ["holds"] * 3 + ["ends", "during"] * 2 + ["happened", "retracts"]


def any_write(chance, number, relation, span, rarity=1):
    """The name of a method of `Memory`, and its arguments. Corrections and the like make a write
    rerun its whole slot, so a higher `rarity` leaves more writes that rerun only a stretch."""

    def date(days):
        text = day(days).isoformat()
        return chance.choice([text] * 3 + [text[:10]] * 4 + [text[:7]] * 2 + [text[:4]])

    def is_rare(odds):
        return chance.random() < odds / rarity

    at, first = chance.randrange(span), chance.randrange(span)
    start, end = date(first), date(first + chance.choice([1, 2, 9, 40, 400]))
    subject, object = chance.choice(SUBJECTS[:1] * 3 + SUBJECTS), chance.choice(OBJECTS)
    common = {"id": f"e{number}", "at": day(at) + timedelta(hours=chance.choice([0, 0, 9]))}
    if chance.random() < 0.2:
        dates = chance.choice([{}, {"valid_at": start}, {"valid_at": start, "invalid_at": end}])
        edge = {"subject": subject, "relation": relation, "object": object}
        # Structured facts have no `seq`, so only `at` can order them whichever arrives first.
        return "add_fact", common | edge | dates | {"at": common["at"] + timedelta(seconds=number)}

    kind = chance.choice(_KINDS)
    if kind == "retracts" and not is_rare(1):
        kind = "starts"
    dates = chance.choice(["", f" from {start}", f" from {start}", f" from {start} until {end}"])
    if kind == "ends" or is_rare(0.1):
        dates = chance.choice(["", f" until {end}"])
    if kind == "during" and not dates and not is_rare(1):
        dates = f" from {start}"
    flag = ""
    if kind in ("ends", "retracts"):
        if chance.random() < 0.25:
            subject, object = ("?", object) if relation == "one_to_many" else (subject, "?")
    elif is_rare(0.25):
        flag = chance.choice([" sorry", " sorry", " only", " also"])
    if subject != "?" and is_rare(0.15):
        subject = "they"
    text = f"{kind} {subject} {relation} {object}{dates}{flag}"
    return "add", common | {"text": text, "seq": number, "thread": chance.choice("tu")}


def any_story(chance, length, rarity=1):
    relation, span = chance.choice(RELATION_NAMES), chance.choice([length, length * 20])
    return [any_write(chance, number, relation, span, rarity) for number in range(length)]
