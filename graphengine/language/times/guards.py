"""Tell times from their look-alikes, by the words around them: "may", "sat", "2000 units"."""

from graphengine.language.times.parser import Guard, Tokens
from graphengine.language.times.tense import guess_tense
from graphengine.language.times.words import MONTHS, SCHEDULING, UNIT_WORDS, word_set

# Words after which a time is likely, and words after which it is one reading among several.
CUES = word_set(
    """in since until till til untill during early late mid starting effective circa throughout
    through thru before after last next coming this past beginning year backdated"""
)
WEAK_CUES = word_set("from by of to for on around between about approximately than as due all")
MARKS = frozenset(["", "\n", *".,;:!?()[]|*\"'-/<>=≥≤"])
JOINERS = word_set(
    """i we he she they you it and or but so when at in on to with for the a my our as until till
    through is was because if then btw lol though too onwards onward"""
)
QUANTITIES = UNIT_WORDS | word_set(
    """% € £ $ k m km kg g lb lbs mb gb tb ms mm cm ft sq sqft px rpm mah cc kcal percent usd eur
    gbp chf sek nok dkk pln cad aud inr kr dollars euro euros pounds quid bucks yen francs rupees
    units people users customers employees staff items words pages miles metres meters feet steps
    points calories times per each pcm pieces copies rows lines requests seats tokens records orders
    tickets followers of x"""
)
AMOUNTS = word_set(
    """price prices priced cost costs rent salary pay pays paid paying budget fee fees limit quota
    total amount balance score rating count headcount raised increased decreased dropped reduced
    rose cut up down port pin code number timeout size mortgage rate target"""
)
LABELS = word_set(
    """room flight port pin code number no id version v model ticket issue order invoice suite unit
    apartment flat build pr ext extension page box route bus gate error"""
)
FIRST_NAMES = word_set("jan april may june august mar jun")
VERBS = word_set("may march mar sat sun wed mon spring fall")
AFTER_MODAL = word_set("be have not need want well also get take never still as just or")
FESTIVE = word_set(
    """tree trees present presents gift gifts card cards lights song songs music movie movies
    costume egg eggs island resolution resolutions decorations market markets"""
)
PRONOUNS = word_set("i we he she they you it is")
# After these, a month or weekday recurs, or counts from some other time than now.
UNPLACED = word_set("every each a any that following same")
RANKED = word_set(
    """floor time try attempt place round day week month year grade edition row step one option item
    line page version quarter half inning hole anniversary birthday street avenue party level"""
)
DETERMINERS = word_set("a an the my our his her their your its every each any that")


def _is_alone(tokens: Tokens) -> bool:
    return len(tokens.words) == 1


def _ends_clause(tokens: Tokens, at: int) -> bool:
    return tokens[at] in MARKS or tokens[at] in JOINERS or not tokens[at][0].isalnum()


def _is_rescheduled(tokens: Tokens, at: int) -> bool:
    return not SCHEDULING.isdisjoint(tokens.before(at, 5))


def _continues_number(tokens: Tokens, at: int) -> bool:
    """Whether the mark at this place lies between digits, as in 1.24 or 10:30."""
    between = tokens[at - 1].isdigit() and tokens[at + 1].isdigit()
    return between and tokens[at] in ".,:/" and tokens.is_glued(at) and tokens.is_glued(at + 1)


def _is_in_id(tokens: Tokens, at: int) -> bool:
    """As in OPS-2019, but not mid-2019."""
    joined = tokens[at - 1] in ("-", "/", "_") and tokens.is_glued(at) and tokens.is_glued(at - 1)
    stem = tokens[at - 2]
    return joined and stem.isalpha() and stem not in CUES and stem not in MONTHS


def starts_cleanly(tokens: Tokens, at: int) -> bool:
    """Not the tail of a price, version or id."""
    before = tokens[at - 1]
    if tokens[at].isdigit() and before in ("$", "€", "£", "¥", "₹", "#"):
        return False
    if not tokens.is_glued(at) or not tokens[at].isalnum():
        return True
    return not (before.isalnum() and before.isascii()) and not _continues_number(tokens, at - 1)


def ends_cleanly(tokens: Tokens, at: int) -> bool:
    if not tokens.is_glued(at) or not tokens[at - 1].isalnum():
        return True
    after = tokens[at]
    return not (after.isalnum() and after.isascii()) and not _continues_number(tokens, at)


def uncounted(tokens: Tokens, at: int) -> bool:
    """The number just read does not count something."""
    if tokens[at] in ("a", "/") and tokens[at + 1] in UNIT_WORDS:
        return False
    return tokens[at] not in QUANTITIES or (tokens[at] == "of" and tokens[at + 1] != "them")


def unlabelled(tokens: Tokens, at: int) -> bool:
    """Not "room 1904" or "build: 2019"."""
    return tokens[at - 2 if tokens[at - 1] in (":", "#") else at - 1] not in LABELS


def not_amount(tokens: Tokens, at: int) -> bool:
    """The four digits here are not a sum of money, a size or a label."""
    before, after = tokens[at - 1], tokens[at + 1]
    if not tokens[at].isdigit():
        return True
    if not unlabelled(tokens, at) or _is_in_id(tokens, at):
        return False
    if before in CUES or (before == "the" and tokens[at - 2] in CUES):
        return uncounted(tokens, at + 1)
    plural = len(after) > 3 and after.endswith("s") and not after.endswith(("ss", "is", "wards"))
    closes_range = len(tokens[at - 2]) == 4 and "1900" < tokens[at - 2] < tokens[at] < "2040"
    if not uncounted(tokens, at + 1) or (
        plural and not (closes_range or tokens.is_capitalised(at + 1))
    ):
        return False
    if tokens[at].endswith("00") and tokens[at] < "1800":
        return False
    unlikely = tokens[at].endswith(("00", "50")) or not "1900" < tokens[at] < "2040"
    unlikely |= before == "to" and not closes_range
    return not unlikely or AMOUNTS.isdisjoint(tokens.before(at, 6))


def lone_year(tokens: Tokens, at: int) -> bool:
    before, word = tokens[at - 1], tokens[at]
    if _is_alone(tokens):
        return True
    if not not_amount(tokens, at):
        return False
    if before in CUES or (before == "-" and tokens[at - 2] in CUES):
        return True
    if not word.isdigit():
        return False
    # A setting or an id: size=2048, 2019-0042.
    if tokens.is_glued(at) and before in ("-", "/", ":", "=") and tokens.is_glued(at - 1):
        return tokens[at - 2] in MARKS
    if tokens[at + 1] in ("-", "_") and tokens[at + 2].isdigit() and tokens.is_glued(at + 2):
        return False
    modern = "1900" < word < "2100"
    if before in WEAK_CUES:
        return modern or (before in ("from", "by", "of", "around") and word[2:] != "50")
    if before == "the":
        return modern and (tokens[at - 2] in CUES or tokens[at - 2] == "at")
    if before == "(" or (before == "." and tokens[at - 2] in ("b", "c", "d", "m")):
        return "1700" < word < "2040" and tokens[at + 1] in MARKS
    opens = before in MARKS or before in ("and", "or", "born", "died", "founded", "joined")
    likely = "1900" < word < "2040" and (word != "2000" or tokens[at - 2].isdigit())
    return likely and opens and _ends_clause(tokens, at + 1)


def not_verb(tokens: Tokens, at: int) -> bool:
    """The month here is not the modal "may" or the verb "march"."""
    if tokens[at] not in VERBS or tokens.is_capitalised(at) or tokens[at + 1].isdigit():
        return True
    if tokens[at] == "may" and tokens[at + 1] in AFTER_MODAL:
        return tokens[at - 1] in ("in", "since", "until")
    sure = tokens[at - 1] in (CUES | {"of", "from"}) - {"this"}
    dated = tokens[at - 1] in ("st", "nd", "rd", "th") or tokens[at - 2] in CUES | {"on", "from"}
    return sure or dated or _ends_clause(tokens, at + 1)


def lone_month(tokens: Tokens, at: int) -> bool:
    before, word = tokens[at - 1], tokens[at]
    if _is_alone(tokens):
        return True
    if before in UNPLACED:
        return False
    if word not in FIRST_NAMES and word != "march" and len(word) > 4:
        return True
    if tokens[at + 1] == "'" and tokens[at + 2] == "s":
        return False
    if before in CUES or (before == "-" and tokens[at - 2] in CUES):
        return True
    if before not in WEAK_CUES:
        return before in ("is", "be") and _is_rescheduled(tokens, at)
    if word not in FIRST_NAMES or tokens[at - 2] in ("as", "end", "start", "middle", "beginning"):
        return before != "to" or word != "march" or _is_rescheduled(tokens, at)
    if tokens.is_capitalised(at + 1) and tokens[at + 1] != "i":
        return False
    return _is_rescheduled(tokens, at) or (
        before in ("from", "by", "around", "for")
        and (word != "jan" or not tokens.is_capitalised(at))
    )


def lone_weekday(tokens: Tokens, at: int) -> bool:
    before = tokens[at - 1]
    if before in UNPLACED:
        return False
    if tokens[at] in ("wed", "mon") and before not in ("to", "were", "was", "'", "newly"):
        return _ends_clause(tokens, at + 1) and before not in PRONOUNS
    if tokens[at] not in VERBS or _is_alone(tokens):
        return True
    if before in ("on", "since", "until", "till", "til", "from", "by", "starting", "effective"):
        return not tokens.is_capitalised(at + 1) or tokens[at + 1] == "i"
    return before in ("to", "for") and _is_rescheduled(tokens, at) and _ends_clause(tokens, at + 1)


def lone_season(tokens: Tokens, at: int) -> bool:
    before = tokens[at - 2] if tokens[at - 1] in ("the", "-") else tokens[at - 1]
    cued = before in CUES or before in ("over", "by", "from", "of", "for", "to", "all")
    if tokens[at - 1] == "to" and tokens[at] in VERBS:
        return False
    named = tokens.is_capitalised(at + 1) and tokens[at + 1] != "i"
    return _is_alone(tokens) or (cued and not named and tokens[at + 1] != "of")


def lone_ordinal(tokens: Tokens, at: int) -> bool:
    """The "3rd" just read is a day, and not a floor or an attempt."""
    if tokens[at] == "of":
        return tokens[at + 1] in MONTHS
    if tokens[at - 1] in ("st", "nd", "rd", "th"):
        before = tokens[at - 4]
        if before == "in" or tokens[at] in RANKED or (tokens[at] == "-" and tokens.is_glued(at)):
            return False
        cued = before in CUES or before == "on"
        named = tokens.is_capitalised(at) and tokens[at] != "i"
        return _ends_clause(tokens, at) or (cued and (len(tokens[at]) < 3 or not named))
    return tokens[at - 3] in ("on", "since", "until", "from") and tokens[at] in MARKS - {"-"}


def lone_holiday(tokens: Tokens, at: int) -> bool:
    """Not "a Christmas tree" or "happy new year"."""
    return tokens[at - 1] not in (DETERMINERS | {"happy", "merry"}) - {"the"}


def undetermined(tokens: Tokens, at: int) -> bool:
    """Not "my last day" or "her next quarter"."""
    if tokens[at - 1] in PRONOUNS and tokens[at + 1] in ("sat", "wed"):
        return tokens[at - 1] == "it"
    return tokens[at - 1] not in DETERMINERS - {"that"}


def counts_from_now(tokens: Tokens, at: int) -> bool:
    """Not "the next year, he left" or "the last week of term"."""
    if tokens[at] != "the":
        return True
    told = tokens[at + 1] == "next" and guess_tense(tokens, at, at + 3) == "past"
    return tokens[at + 3] != "of" and not told


def looks_ahead(tokens: Tokens, at: int) -> bool:
    """Not "ran it in two hours" or "the first time in three years"."""
    lately = not {"first", "haven", "hasn", "hadn", "havent"}.isdisjoint(tokens.before(at, 6))
    return not lately and guess_tense(tokens, at, at + 3) != "past"


def not_rate(tokens: Tokens, at: int) -> bool:
    """Not the end of "$50 a month" or "twice a day"."""
    if tokens[at] not in ("a", "an"):
        return True
    counted = any(word.isdigit() for word in tokens.before(at, 2))
    return not counted and tokens[at - 1] not in QUANTITIES | {"once", "twice"}


def not_value(tokens: Tokens, at: int) -> bool:
    """The length here is not what is being stated, as in "notice is 30 days from 1 May"."""
    stated = tokens[at - 1] in ("is", "are", "be", "to", "of", "at", "now", "becomes", ":")
    relative = not {"today", "tomorrow", "yesterday"}.isdisjoint(tokens.words[at : at + 5])
    return not_rate(tokens, at) and (relative or not stated)


GUARDS: dict[str, Guard] = {
    "uncounted": uncounted,
    "not_amount": not_amount,
    "not_verb": not_verb,
    "lone_year": lone_year,
    "lone_month": lone_month,
    "lone_weekday": lone_weekday,
    "lone_season": lone_season,
    "lone_ordinal": lone_ordinal,
    "lone_holiday": lone_holiday,
    "holiday_ends": lambda tokens, at: tokens[at] not in FESTIVE,
    "lone_weekend": lambda tokens, at: (
        at == 0 or tokens[at - 1] in CUES | WEAK_CUES | {"over", "at"}
    ),
    "undetermined": undetermined,
    "ends_sentence": lambda tokens, at: tokens[at] in ("", "\n", ".", "?", "!", ")"),
    "ends_phrase": lambda tokens, at: tokens[at] in MARKS or tokens[at] in PRONOUNS,
    "range_ends": lambda tokens, at: not tokens[at - 1].isdigit() or uncounted(tokens, at),
    "mid_line": lambda tokens, at: tokens[at - 1] != "\n" and tokens[at - 1] not in ("-", "=", ">"),
    "after_been": lambda tokens, at: "been" in tokens.before(at, 3) or tokens[at - 1] == "spent",
    "glued": Tokens.is_glued,
    "ends_clause": _ends_clause,
    "cued": lambda tokens, at: at == 0 or tokens[at - 1] in CUES | {"on", "from", "by", "of", ":"},
    "not_age": lambda tokens, at: tokens[at] not in ("old", "olds", "ago", "back", "of"),
    "not_of": lambda tokens, at: tokens[at] != "of",
    "unlabelled": unlabelled,
    "not_id": lambda tokens, at: unlabelled(tokens, at) and not _is_in_id(tokens, at),
    "counts_from_now": counts_from_now,
    "looks_ahead": looks_ahead,
    "not_rate": not_rate,
    "not_value": not_value,
}
