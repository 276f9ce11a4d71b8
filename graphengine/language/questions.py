"""Take a question apart: what it asks for, about which time, and what is left to look up."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from graphengine.language.times import Tense, TimePhrase, find_phrases
from graphengine.language.wordlists import BASE_FORMS
from graphengine.model.periods import Period

Form = Literal["value", "yes_no", "when", "how_long"]
Order = Literal["before", "after", "while"]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_AUXILIARY = "is|are|am|was|were|do|does|did|has|have|had|will|can|should"
_YES_NO = re.compile(rf"^(?:{_AUXILIARY})\b", re.IGNORECASE)
# "Don't I live in Oslo?" is answered as "Do I live in Oslo?" is.
_NEGATED = re.compile(rf"^({_AUXILIARY})n['’]t\b", re.IGNORECASE)
_WH = _words("wh(?:o|om|ose|at|ich|ere|y|en)s?|how")
_WHEN = re.compile(
    r"^(?:(?:since|from|until|till|by) when|when|how long ago"
    r"|(?:(?:on|in|from|since) )?(?:what|which) (?:date|day|month|year)"
    r"(?= (?:did|was|were|will|does|do)\b))\b"
    r"|\bwhen\W*$",
    re.IGNORECASE,
)
_POLITENESS = re.compile(
    r"^(?:(?:hey|hi|ok|okay|so|and|please|btw|quick question|remind me|tell me|do you (?:know|"
    r"remember|recall)|(?:can|could|will|would) you (?:please )?(?:(?:tell|remind) me|"
    r"find(?: out)?|identify|name|say|list|check|recall))\b[\s,:]*)+(?=\w)",
    re.IGNORECASE,
)
_NOW = _words(
    "(?:as of |right |just )?now|nowadays|currently|presently|these days"
    "|at (?:the moment|present)|atm|rn"
)
_EVER = _words(
    "ever|at any (?:point|time)|at some (?:point|time)|so far|over the years"
    "|over time|to date|in total|past (?:and|or) present"
)
_EXPERIENCE = re.compile(
    r"\b(?:has|have) (?:[\w']+ ){1,3}(?:\w+ed|been|had|won|met|read|done)\b"
    r"|\b(?:has|have) (?:had|been(?! \w+(?:ing|ed)\b))\b|\beveryone who has \w+ed\b"
    r"|^[Hh]a(?:s|ve) (?:[\w']+ ){1,3}(?:been to|visited|tried|seen|won|met|read)\b"
)
_PAST = _words("was|were|did|had|used|didn't|wasn't")
_PRESENT = _words("is|are|am|do|does|has|have|still|current|will|should|can|\\w+['’]s|wh[a-z]+s")
_FUTURE = _words("will|going to")
_EARLIER = _words(
    "previous(?:ly)?|former(?:ly)?|used? to(?= (?:be|live|work|have|own|drive|lead|run|play|go))"
    "|(?:my|our|his|her|their) (?:old|last)|the old(?= \\w+ (?:of|for)\\b)"
    "|before(?: that| this| then)?(?=\\W*$)"
)
# In "Where does my old boss live?" and "Who owns my old van?", it is not the answer that is old.
_OF_AN_OLD_ONE = _words(
    "(?:do|does|(?<=who )\\w{2,}s|is the \\w+ who \\w+) (?:my|our|\\w+['’]s) (?:old|former)"
)
_FIRST = _words(
    "original(?:ly)?|initial(?:ly)?|at first|(?:my|our|his|her|their|the|\\w+['’]s) first"
    "(?!-| (?:quarter|aid|name|day))"
)
_RELATIVE = re.compile(
    r"(?:\b(?:right|just|immediately|directly|back|straight) )?\b(?P<word>before|prior to|"
    r"(?<!look )(?<!looks )(?<!looked )(?<!looking )(?<!named )after|while|whilst|when|"
    r"at the time(?: of| that)?|during|(?:on )?the day(?: that)?) (?P<anchor>[^,?]*[^\s,?.]),?",
    re.IGNORECASE,
)
_SUCCESSION = re.compile(
    r"^who (?:(?P<after>replaced|succeeded|followed|took over from)|preceded) (?P<anchor>.+?) "
    r"(?P<role>(?:as|on|at|in) .+)$",
    re.IGNORECASE,
)
_PREDECESSOR = re.compile(r"(?i)^whom? did (.+?) (?:replace|succeed|take over from)")
ENDING = _words(
    "leave|left|leaving|quit(?:ting)?|stop(?:ped)?|end(?:ed|s)?|sell|sold|selling|cancel(?:l?ed)?"
    "|died?|finish(?:ed)?|retired?|resign(?:ed)?|expired?|drop(?:ped)?|ditch(?:ed)?|lose|lost"
    "|(?:step|stood|stand|shut)(?:ped)? down|g[ia]ve up|moved? (?:out|away|off)|br(?:eak|oke) up"
    "|split up|c[oa]me off|g[eo]t rid|pass(?:ed)? away|hand(?:ed)? (?:over|back|off)|until|till"
    "|last day|graduated?|divorced?|decommissioned|discontinued?|scrap(?:ped)?"
    "|moved? from|switch(?:ed)? off|withdr[ae]w|step(?:ped)? (?:aside|back)|terminated?|lapsed?"
)
_ANY = _words(
    "any(?:one|body|thing)?|some(?:one|body)|(?:have|own|got|keep) an? (?:pet|car|job|partner|"
    "girlfriend|boyfriend|manager|lead|owner|bike|flatmate|roommate)"
    "|(?:have|got) (?:kids|children|pets|siblings|allergies)"
)
_DANGLING = re.compile(r"(?i)\s(?:back|as of|during|around|as at|at the time)\s*(?=[?.]?\s*$)")
_AGAIN = _words("back|again|re(?:join|turn|start|sume)\\w*|last|most recently")


class Question(NamedTuple):
    """`text` is the question without its time. `anchor` is what `order` is relative to.

    `scope` says what to do when no time is given: take what holds now, the latest value, the one
    before it, the first, or all of them. `asker` and `is_open` (it names no value) are filled in
    from the store.
    """

    text: str
    form: Form
    period: Period | None
    scope: Literal["now", "latest", "previous", "first", "ever"]
    order: Order | None = None
    anchor: str = ""
    original: str = ""
    asker: str = ""
    is_open: bool = False

    @property
    def is_about_end(self) -> bool:
        return bool(ENDING.search(self.text))

    @property
    def is_open_yes_no(self) -> bool:
        """Whether any value makes it true: "Do I smoke?", "Does Ana have a pet?"."""
        words = re.findall(r"[\w'’]+", re.sub(r"(?i)\b(?:still|any ?more)\b", "", self.text))
        is_bare_verb = len(words) <= 3 and not re.match(r"(?i)(?:is|was|are|were|am)\b", self.text)
        return self.is_open or is_bare_verb or bool(_ANY.search(self.text))

    @property
    def is_about_return(self) -> bool:
        return bool(_AGAIN.search(self.text))


def parse_question(text: str, now: datetime) -> Question:
    original = _NEGATED.sub(r"\1", _POLITENESS.sub("", " ".join(text.split())))
    is_present = bool(_PRESENT.search(original))
    is_past = bool(_PAST.search(original)) or (not is_present and _has_past_form(original))
    looks_back = is_past or not is_present
    tense: Tense | None = "future" if _FUTURE.search(original) else "past" if looks_back else None
    phrase = _time_asked_about(original, find_phrases(original, now, tense))
    rest = original
    if phrase:
        start, end = phrase.span
        # In "What was it known as from 1990 to 1995?", "as" belongs to the verb.
        start += len("as ") * (phrase.kind == "range" and original.startswith("as from", start))
        rest = f"{original[:start]} {original[end:]}"
    is_today = (
        phrase
        and not is_past
        and phrase.period.precision == "day"
        and phrase.kind in ("at", "since")
    )
    period = phrase.period if phrase else None
    if phrase and phrase.kind == "since" and original[phrase.span[0] :].lower().startswith("as "):
        period = phrase.first
    if is_today and period and period.start and period.start.date() == now.date():
        period = None
    is_now = bool(_NOW.search(rest))
    rest = _tidy(_NOW.sub("", rest))

    order: Order | None = None
    anchor = ""
    if succession := _SUCCESSION.match(_PREDECESSOR.sub(r"Who preceded \1", rest)):
        order, anchor = "after" if succession["after"] else "before", succession["anchor"]
        rest = f"Who was {succession['role'].removeprefix('as ')}"
    elif period is None and (relative := next(_relative_clauses(rest), None)):
        word = relative["word"].lower()
        order = (
            "before" if word in ("before", "prior to") else "after" if word == "after" else "while"
        )
        anchor = relative["anchor"]
        rest = _tidy(f"{rest[: relative.start()]} {rest[relative.end() :]}")

    form = _form(rest)
    scope: Literal["now", "latest", "previous", "first", "ever"] = "now"
    if _EVER.search(rest) or (form == "yes_no" and is_past and not is_now and "still" not in rest):
        scope = "ever"
    elif form == "value" and _EARLIER.search(rest) and (is_past or not _OF_AN_OLD_ONE.search(rest)):
        scope = "previous"
    elif _FIRST.search(rest):
        scope = "first"
    elif _EXPERIENCE.search(rest):
        scope = "ever"
    elif _PREDECESSOR.match(rest):
        scope = "previous"
    elif is_past and not is_now:
        scope = "latest"
    if scope == "previous":
        rest = _tidy(
            re.sub(r"(?i)\b(?:previous(?:ly)?|former(?:ly)?|old|before.*\w|before)\b", "", rest)
        )
    return Question(_tidy(_EVER.sub("", rest)), form, period, scope, order, anchor, original)


def _has_past_form(text: str) -> bool:
    words = re.findall(r"\b[a-z]+", text)
    return any(word.endswith("ed") or word in BASE_FORMS.keys() - {"goes"} for word in words)


def _time_asked_about(text: str, phrases: list[TimePhrase]) -> TimePhrase | None:
    """An opening phrase or the last, unless it is part of a name ("the 2024 budget")."""
    fronted = [one for one in phrases if one.span[0] == 0 and text[one.span[1] :].startswith(",")]
    for phrase in [*fronted, *reversed(phrases)]:
        before, after = text[: phrase.span[0]], text[phrase.span[1] :]
        is_modifier = re.search(r"(?i)\b(?:the|our|my|a)\s$", before) and re.match(r"[ -]\w", after)
        if phrase.kind != "duration" and not is_modifier:
            return phrase
    return None


def _relative_clauses(text: str) -> Iterator[re.Match[str]]:
    position = 0
    # In "When did she call after the trip?", the clause only says which call.
    while _form(text) != "when" and (match := _RELATIVE.search(text, position)):
        remainder = f"{text[: match.start()]} {text[match.end() :]}".strip()
        is_question = _WH.search(remainder) or _YES_NO.match(remainder)
        if (
            is_question
            and len(remainder.split()) > 2
            and not re.match(rf"(?i)(?:{_AUXILIARY})\b", match["anchor"])
        ):
            yield match
        position = match.start("anchor")


def _form(text: str) -> Form:
    if _WHEN.search(text):
        return "when"
    if re.match(r"(?i)(?:for )?how long (?:has|have|had|did) (?!.*\bto\b)", text):
        return "how_long"
    offers_choice = re.search(r"(?i)\b(?:or|(?:for|in|at|to|with) wh(?:ich|at|om?))\b", text)
    return "yes_no" if _YES_NO.match(text) and not offers_choice else "value"


def _tidy(text: str) -> str:
    """Mend what cutting words out leaves behind."""
    if "  " in text or " ?" in text:
        text = _DANGLING.sub("", text)
    text = re.sub(r"\s+([?,.])(?!\w)", r"\1", " ".join(text.split()))
    return text.lstrip(", ").replace(",?", "?")
