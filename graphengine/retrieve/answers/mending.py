"""Mend what a mark cannot say by itself, from its words and from the proposals before it."""

import re
from itertools import groupby

from graphengine.language.questions import ENDING, Question
from graphengine.language.terms import terms
from graphengine.language.times import TimePhrase, find_phrases
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.sentences import sentence_around
from graphengine.retrieve.answers.tracks import share_named

_PRONOUN = re.compile(r"(?i)it|them|they|he|she|him|her|one|this|that|there|here")
_PERSONAL = re.compile(r"(?i)s?he|him|her")
_OPENING_NAME = re.compile(
    r"(?!The |My |Our )([A-Z]\w+(?: [A-Z]\w+){0,2})(?:['’]s)? (?:is|has|was|now|\w+ed|\w+s)\b"
)
_OLD_ONE = re.compile(
    r"(?i)(?:my|our|the|his|her|their)? ?(?:old|previous|original|usual)\b.*"
    r"|re-?(?:subscribed|joined|newed|instated|enrolled|hired|sumed|started|activated)"
)
_BACK_AT_THE = re.compile(r"(?i)\b(?:back|returned) (?:at|to|in|with) the $")
_TAKEN_OVER = re.compile(r"(?i)(?:(?:i|i['’]m|i['’]ve|just|have) )*t(?:ook|aking|aken)\b.* from $")
_NEW_DATE = re.compile(
    r"(?i)\b(?:postponed|rescheduled|delayed|slipped|new date|(?:brought|moved) (?:forward|up)|"
    r"pushed(?: \w+){0,4} (?:back|to)|put back)\b"
)
_FOR_NOW = re.compile(
    r"(?i)\b(?:until|till|while|for now|for the time being|meanwhile|temporar\w+|acting|interim)\b"
)
_LONG_AGO = re.compile(
    r"(?i)\b(?:was|were|used to|had|lived|worked|spent|served|back (?:then|in))\b"
)
_NEGATED_VERB = re.compile(
    r"(?i)\b(?:do(?:es)?(?:n['’]?t| not)|can(?:['’]?t|not)|never|no longer) (\w+)"
)
_THEN = re.compile(r"(?i)\b(?:then|after(?: that|wards)|followed by)\b")
_EVER_SINCE = re.compile(r"(?i)\b(?:ever since|since then|since\W*$)")


def mended(proposals: list[Proposal], question: Question) -> list[Proposal]:
    """The proposals are in the order said, and stay so."""
    done: list[Proposal] = []
    for _, together in groupby(proposals, key=lambda one: one.quote.episode):
        group: list[Proposal] = []
        for one in together:
            if named := _named(_as_denial(_as_ending(one, question), question), done, question):
                group.append(_following(_begun(_as_news(named, done)), group))
                group += _speaker_taking_over(named) if question.form != "when" else []
        done += _redated(group, done) or _without_echoes(_without_mistakes(group, done))
    return done


def _named(proposal: Proposal, earlier: list[Proposal], question: Question) -> Proposal | None:
    """ "Back on my old plan" is the last value that no longer holds. A bare pronoun is none."""
    is_pronoun = proposal.sign not in "0c" and _PRONOUN.fullmatch(proposal.value)
    if is_pronoun and (person := _antecedent(proposal, earlier, question)):
        return proposal._replace(value=person)
    if (is_pronoun and proposal.sign == "+") or (
        proposal.sign in "=+" and _OLD_ONE.fullmatch(proposal.value)
    ):
        held = [one for one in earlier if one.sign in "=+!"]
        has_ended = bool(earlier) and earlier[-1].sign in "-0" and not _has_successor(earlier)
        if former := [one for one in held if has_ended or not one.is_same_value(held[-1])]:
            return proposal._replace(value=former[-1].value)
    return None if is_pronoun else _by_its_name(proposal, earlier)


def _by_its_name(proposal: Proposal, earlier: list[Proposal]) -> Proposal:
    """ "Back at the brewery" is back at Oakfield Brewery."""
    quote = proposal.quote
    if proposal.sign != "+" or not _BACK_AT_THE.search(quote.episode.text, 0, quote.start):
        return proposal
    names = [one.value for one in earlier if one.value.endswith(f" {proposal.value.title()}")]
    return proposal._replace(value=names[-1]) if names else proposal


def _antecedent(proposal: Proposal, earlier: list[Proposal], question: Question) -> str | None:
    """In "Ines Holm heads sales. Tom reports to her", the name that opens the episode."""
    quote = proposal.quote
    opening = _OPENING_NAME.match(quote.episode.text, 0, quote.start)
    if not (opening and _PERSONAL.fullmatch(proposal.value)) or proposal.is_in_long_text:
        return None
    name = opening[1]
    # Any word opens a sentence with a capital, so one alone must be known as a value.
    is_name = " " in name or any(share_named(name, one.value) for one in earlier)
    return name if is_name and not share_named(name, question.text) else None


def _has_successor(proposals: list[Proposal]) -> bool:
    last = proposals[-1].quote.episode
    return any(one.sign == "+" and one.quote.episode is last for one in proposals)


def _as_ending(proposal: Proposal, question: Question) -> Proposal:
    """Asked whether someone smokes, "gave up smoking" is the end of "smoking"."""
    ending = ENDING.match(proposal.value)
    rest = proposal.value[ending.end() :].strip() if ending else ""
    if rest and proposal.sign == "+" and question.form == "yes_no" and not question.is_about_end:
        return proposal._replace(value=rest, sign="-")
    return proposal


def _as_denial(proposal: Proposal, question: Question) -> Proposal:
    """ "I don't eat meat" does not say that meat is what I eat."""
    if proposal.sign != "=" or _NEGATED_VERB.search(question.text):
        return proposal
    quote = proposal.quote
    negated = _NEGATED_VERB.finditer(quote.episode.text, sentence_around(quote).start, quote.start)
    is_denied = any(
        quote.start - one.end() <= len(" any ") and set(terms(one[1])) & set(terms(question.text))
        for one in negated
    )
    return proposal._replace(sign="-") if is_denied else proposal


def _as_news(proposal: Proposal, earlier: list[Proposal]) -> Proposal:
    """What began after the last value was told cannot correct it, unless that was a plan."""
    if proposal.sign != "!" or proposal.is_time or not earlier:
        return proposal
    last = earlier[-1]
    said = last.quote.episode.at
    is_later = proposal.starts_after(said) and not last.starts_after(said)
    return (
        proposal._replace(sign="+") if is_later and not proposal.is_same_value(last) else proposal
    )


def _begun(proposal: Proposal) -> Proposal:
    """A spell that is under way ("while she is on leave") started, whether or not it has an end."""
    if proposal.sign != "~" or proposal.is_in_long_text or len(proposal.phrases) > 1:
        return proposal
    sentence, said = sentence_around(proposal.quote).text, proposal.quote.episode.at
    phrase = proposal.phrases[0] if proposal.phrases else None
    if phrase and phrase.kind == "until":
        is_ahead = phrase.period.end and phrase.period.end > said
        return proposal._replace(sign="+") if is_ahead else proposal
    is_open = _FOR_NOW.search(sentence) and not _LONG_AGO.search(sentence)
    if is_open and (phrase is None or phrase.period.precision == "day") and not _is_range(phrase):
        return proposal._replace(sign="+")
    return proposal


def _is_range(phrase: TimePhrase | None) -> bool:
    return phrase is not None and phrase.kind in ("range", "duration")


def _following(proposal: Proposal, before: list[Proposal]) -> Proposal:
    """In "A until 2020, then B" and "A until 2020, and B ever since", B starts where A ends."""
    if not (before and before[-1].phrases) or proposal.sign not in "=+~":
        return proposal
    previous, quote = before[-1], proposal.quote
    end = previous.phrases[-1].last
    own = tuple(
        one for one in proposal.phrases if one not in previous.phrases or one.kind != "range"
    )
    if end is None or previous.sign not in "~-" or any(one.first for one in own):
        return proposal
    text, sentence = quote.episode.text, sentence_around(quote)
    if not (
        _THEN.search(text, previous.quote.end, quote.start)
        or _EVER_SINCE.search(text, previous.quote.end, sentence.end)
    ):
        return proposal
    start = TimePhrase(span=(0, 0), kind="since", period=end, first=end)
    return proposal._replace(phrases=(start, *own))


def _speaker_taking_over(proposal: Proposal) -> list[Proposal]:
    """ "Took the pager from Ines" names nobody as the new holder."""
    quote = proposal.quote
    lead_in = quote.episode.text[sentence_around(quote).start : quote.start]
    is_person = quote.episode.role == "user" and proposal.value.istitle()
    if proposal.sign == "-" and is_person and _TAKEN_OVER.fullmatch(lead_in):
        return [proposal._replace(value=quote.episode.speaker, sign="+")]
    return []


def _redated(group: list[Proposal], earlier: list[Proposal]) -> list[Proposal]:
    """An episode that only gives a new date for an earlier change, as a correction of that one."""
    dated = [one for one in earlier if one.sign in "+!" and one.phrases and not one.is_time]
    if not (group and dated):
        return []
    latest = [one for one in earlier if one is dated[-1] or (one.sign == "!" and not one.is_time)]
    change, episode = dated[-1]._replace(value=latest[-1].value), group[0].quote.episode
    date = None
    if days := [one.value for one in group if one.sign == "!" and one.is_time]:
        is_plan = change.starts_after(change.quote.episode.at)
        date = find_phrases(f"on {days[0]}", episode.at, "future" if is_plan else "past")[0]
    elif change.starts_after(episode.at) and _NEW_DATE.search(episode.text):
        ahead = [one for one in find_phrases(episode.text, episode.at, "future") if one.first]
        ahead = [one for one in ahead if one.first != change.phrases[0].first]
        is_same = any(one.is_same_value(change) or one.sign == "c" for one in group)
        date = ahead[-1] if ahead and is_same else None
    return [group[0]._replace(value=change.value, sign="!", phrases=(date,))] if date else []


def _without_mistakes(group: list[Proposal], earlier: list[Proposal]) -> list[Proposal]:
    """A correction that names the wrong value again does not thereby assert it."""
    rights = [one for one in group if one.sign == "!"]
    if not (rights and earlier) or any(map(earlier[-1].is_same_value, rights)):
        return group
    return [one for one in group if one.sign != "=" or not one.is_same_value(earlier[-1])]


def _without_echoes(group: list[Proposal]) -> list[Proposal]:
    """What an episode says twice, once with the value's name and once without, it says once."""
    signs = {one.sign for one in group}
    holding = [one for one in group if one.sign == "="]
    return [
        one
        for one in group
        if not (one.sign == "0" and signs & set("-~+"))
        and not (one.sign == "c" and signs & set("x!"))
        and not (one.sign == "-" and not one.phrases and _is_outweighed(one, holding))
    ]


def _is_outweighed(one: Proposal, others: list[Proposal]) -> bool:
    return any(
        one.is_same_value(other) and other.confidence > one.confidence - 0.1 for other in others
    )
