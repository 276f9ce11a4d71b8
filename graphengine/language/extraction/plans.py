"""Announced changes that are called off or put back."""

import re

from graphengine.language.extraction.lexicon import FUNCTION_WORDS, PLANS
from graphengine.language.extraction.recall import Recalled, assertions
from graphengine.language.extraction.revisions import move
from graphengine.language.extraction.scene import Dating, Scene
from graphengine.language.extraction.segments import words_of
from graphengine.language.times import find_phrases

_CALLED_OFF = re.compile(
    r"(?i)\b(?:(?:is|are|was|['’]s) (?:now |all )?off\b(?! (?:to|on|for|until|the|work|sick))"
    r"|called off|call(?:ed|ing) (?:it|\w+ \w+) off|cancell?(?:ed|ing)|fell through|fallen through"
    r"|withdr[ae]wn?|rescinded|(?:not|n['’]t) (?:happening|going ahead)|(?:pulled|backed) out"
    r"|scrapped)"
)
_PUT_BACK = re.compile(
    r"(?i)\b(?:postponed|delayed|rescheduled|pushed|slipped|(?:put|moved) (?:back|up|forward)"
    r"|brought forward|(?:date|move) (?:has |was |got )?(?:been )?(?:moved|changed))\b"
)


def revise_plan(scene: Scene) -> bool:
    """ "The move is off", "my start is pushed back to 4 May". Whether a plan was found."""
    is_off, is_later = _CALLED_OFF.search(scene.sentence), _PUT_BACK.search(scene.sentence)
    if not (is_off or is_later) or "?" in scene.sentence:
        return False
    lead = words_of(scene.sentence[: (is_off or is_later).start()])[-3:]  # type: ignore[union-attr]
    if not {"not", "never", "t"}.isdisjoint(lead):
        return False
    plans = _plans(scene)
    # The new date may be in the next sentence.
    rest = scene.episode.text[scene.span[0] : scene.span[1] + 80]
    texts = (scene.sentence, rest) if is_later and plans else ()
    phrases = next(
        filter(None, (find_phrases(text, scene.episode.at, "future") for text in texts)), []
    )
    for plan in plans:
        if phrases:
            move(plan, phrases[-1], scene)
        else:
            plan.say(plan.value, Dating("retracts"), scene)
    return bool(plans)


def _plans(scene: Scene) -> list[Recalled]:
    """Announced changes that the sentence names, by their value or by a noun such as "move"."""
    relations = {PLANS[term] for term in scene.terms if term in PLANS}
    ahead = []
    for one in assertions(scene):
        unit = one.statement.start
        if one.statement.kind in ("starts", "happened") and unit and unit.start:
            ahead += [one] * (unit.start > scene.episode.at)
    named = [one for one in ahead if _is_named(one, scene)]
    meant = named or [one for one in ahead if one.statement.relation in relations]
    return meant[:1]


def _is_named(one: Recalled, scene: Scene) -> bool:
    return not one.value.is_speaker and not scene.terms.isdisjoint(
        set(words_of(one.value.name)[:1]) - FUNCTION_WORDS
    )
