"""Weigh the reader's proposals against their wording and against each other."""

import re

from graphengine.language.questions import ENDING, Question
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.sentences import sentence_around
from graphengine.retrieve.answers.tracks import share_named
from graphengine.retrieve.view import SELF_REFERENCE

WISH = re.compile(
    r"(?i)\b(?:wanna|wants?|wish|would|['’]d (?:love|like)|thinking (?:of|about)|might|maybe|"
    r"hop(?:e|es|ing)|dream(?:s|ing)?|considering|tempted|eyeing|if|someday|one day)\b"
)
_UNSETTLED = re.compile(
    r"(?i)\b(?:rejected|declined|voted down|turned (?:\w+ )?down|rumou?r\w*|hint(?:s|ed|ing)|"
    r"propos(?:al|ed|ing)|applied|applying|offered|suggest(?:s|ed)|tentative\w*|"
    r"nothing(?:['’]s| is| has been)? (?:agreed|decided|signed|final|confirmed)|"
    r"not (?:yet )?(?:agreed|decided|signed|final|confirmed|approved))\b"
)
_UNREAL = re.compile(
    r"(?i)\b(?:i|we)(?:['’]d| would) (?!been|had|like you|\w+ed\b)|\bdream(?:t|ed)\b"
)
_MAKE_BELIEVE = re.compile(
    r"(?i)\b(?:role[- ]?play\w*|pretend\w*|imagine (?:that|i|we)|hypothetical\w*|in character)\b"
)
_JOKE = re.compile(r"(?i)\b(?:april fool|(?<!not )(?<!no )(?:joking|kidding)|jk\b|i wish[.!])")
_ASKING = re.compile(r"(?i)(?:what|how|should|would|could|can) (?!.*\b(?:my|our)\b).*\?")
_OLD_ONE = re.compile(r"(?i)(?:my|our|the|his|her|their)? ?(?:old|previous|original|usual)\b.*")
_MISTAKE = re.compile(
    r"(?i)\b(?:correction|erratum|meant|mis(?:read|spoke|typed|heard|remembered|quoted)|typo|"
    r"mixed (?:\w+ )?up|(?:my|by|a) mistake|in error|restate\w+|always was|"
    r"always has been|all along|muddled|"
    r"(?:was|got|had|gave)(?: \w+){0,3} wrong)\b"
)
_NEW_DATE = re.compile(
    r"(?i)\b(?:postponed|rescheduled|delayed|slipped|new date|(?:brought|moved) (?:forward|up)|"
    r"pushed(?: \w+){0,4} (?:back|to)|put back)\b"
)
_CLAUSE_BREAK = re.compile(r"(?i)[.!?;,\n]|\b(?:but|so|and|cos|because)\b")
_PRONOUN = re.compile(r"(?i)it|them|they|he|she|him|her|one|this|that|there|here")
_ANOTHERS = re.compile(r"(?i)(?:\bmy|['’]s) \w+['’]s ")
_CLAUSE = re.compile(r"(?:I|We|i|we) \w+")
_QUOTED = re.compile(r"[\"“][^\"“”]{20,}[\"”]")
_TAKEN_OVER = re.compile(r"(?i)(?:(?:i|i['’]m|i['’]ve|just|have) )*t(?:ook|aking|aken)\b.* from $")
# The confidence that the best proposal needs, and that any needs.
_SURE, _FAINT = 0.35, 0.15
# The share of the best one's confidence that it takes to change what a surer proposal says.
_TO_CHANGE, _TO_CONTRADICT, _IF_DATED = 0.42, 0.52, 0.8
_TO_END_UNSAID = 0.85
_DOUBT, _BESIDE = 0.25, 0.6


def weighed(proposals: list[Proposal], question: Question, asker: str | None) -> list[Proposal]:
    """Each with the confidence that its wording leaves it, in the order said."""
    kept = [
        one._replace(confidence=one.confidence * _DOUBT)
        if _is_doubtful(one, question, asker)
        else one
        for one in proposals
        if one.sign in "0c" or not _is_no_value(one, question)
    ]
    if question.form != "when":
        kept += [successor for one in kept if (successor := _speaker_taking_over(one))]
    return sorted(kept, key=lambda one: (one.quote.episode.order, one.quote.start))


def convincing(proposals: list[Proposal]) -> list[Proposal]:
    """A faint proposal may add history, or back a surer one, but not overturn it."""
    best = max((one.confidence for one in proposals), default=0.0)
    if best < _SURE:
        return []
    kept: list[Proposal] = []
    for one in proposals:
        bar = best * (_TO_CONTRADICT if one.sign in "=-" else _TO_CHANGE)
        if one.sign == "-" and _is_bare_end(one, [o for o in proposals if o.confidence >= bar]):
            bar = best * _TO_END_UNSAID
        bar *= _IF_DATED if one.sign == "+" and one.phrases else 1
        is_harmless = one.sign in "=~" and (not kept or one.is_same_value(kept[-1]))
        if one.confidence >= max(_FAINT, 0 if is_harmless else bar):
            kept.append(_named(one, kept))
    return _revised(kept)


def one_per_breath(proposals: list[Proposal]) -> list[Proposal]:
    """Rivals in one sentence, with one date, describe one value: "a greyhound named Pip"."""
    groups: dict[object, list[Proposal]] = {}
    for index, one in enumerate(proposals):
        if _is_predecessor(one, proposals):
            continue
        dates = tuple(phrase.span for phrase in one.phrases)
        key = (sentence_around(one.quote), one.sign, dates) if one.sign in "=+!" else index
        groups.setdefault(key, []).append(one)
    merged = []
    for group in groups.values():
        best, *rest = sorted(group, key=lambda one: -one.confidence)
        close = [one.value for one in rest[:1] if one.confidence >= _BESIDE * best.confidence]
        merged.append(best._replace(besides=tuple(close)))
    return merged


def _is_bare_end(end: Proposal, sure: list[Proposal]) -> bool:
    """Whether it has neither a word of ending nor a successor to bear it out."""
    is_alone = all(one is end or one.quote.episode is not end.quote.episode for one in sure)
    return is_alone and not ENDING.search(sentence_around(end.quote).text)


def _is_predecessor(proposal: Proposal, everything: list[Proposal]) -> bool:
    """The old value, named beside the news of its successor: "and thanks to Ines"."""
    episode = proposal.quote.episode
    earlier = [one for one in everything if one.quote.episode.order < episode.order]
    return (
        proposal.sign == "="
        and any(map(proposal.is_same_value, earlier))
        and any(
            one.quote.episode is episode
            and one.sign in "+="
            and one.confidence > proposal.confidence - 0.1
            and not one.starts_after(episode.at)
            and not any(map(one.is_same_value, earlier))
            for one in everything
        )
    )


def _named(proposal: Proposal, earlier: list[Proposal]) -> Proposal:
    """ "Back on my old plan" is the value before the last one."""
    held = [one for one in earlier if one.sign in "=+!"]
    former = [one for one in held if not one.is_same_value(held[-1])]
    if former and proposal.sign in "=+" and _OLD_ONE.fullmatch(proposal.value):
        return proposal._replace(value=former[-1].value)
    return proposal


def _is_no_value(proposal: Proposal, question: Question) -> bool:
    is_given = question.form == "value" and share_named(proposal.value, question.text) == 1
    quote = proposal.quote
    is_unchanged = quote.text.islower() and quote.episode.text.endswith("current ", 0, quote.start)
    return bool(
        _PRONOUN.fullmatch(proposal.value) or _CLAUSE.match(quote.text) or is_unchanged
    ) or (is_given and " or " not in question.text and not proposal.is_in_long_text)


def _is_doubtful(proposal: Proposal, question: Question, asker: str | None) -> bool:
    quote = proposal.quote
    episode = quote.episode
    is_about_speaker = share_named(episode.speaker, question.text) or (
        episode.speaker == asker and SELF_REFERENCE.search(question.text)
    )
    # "I" in a quotation is not the speaker.
    if (
        is_about_speaker
        and not _ANOTHERS.search(question.text)
        and any(
            match.start() < quote.start < match.end() and SELF_REFERENCE.search(match[0])
            for match in _QUOTED.finditer(episode.text, max(quote.start - 800, 0), quote.end + 800)
        )
    ):
        return True
    sentence = sentence_around(quote)
    if _MAKE_BELIEVE.search(episode.text, max(sentence.start - 120, 0), quote.start):
        return True
    if proposal.sign not in "=+":
        return False
    if _UNREAL.search(episode.text, sentence.start, quote.start):
        return True
    if _JOKE.search(episode.text, quote.end, sentence.end + 30):
        return True
    if proposal.confidence < 0.8 and _ASKING.fullmatch(sentence.text):
        return True
    lead_in = _CLAUSE_BREAK.split(episode.text[max(quote.start - 60, 0) : quote.start])[-1]
    is_unsettled = proposal.confidence < 0.8 and _UNSETTLED.search(sentence.text)
    return bool(is_unsettled or WISH.search(lead_in))


def _speaker_taking_over(proposal: Proposal) -> Proposal | None:
    """ "Took the pager from Ines" names nobody as the new holder."""
    quote = proposal.quote
    lead_in = quote.episode.text[sentence_around(quote).start : quote.start]
    is_person = quote.episode.role == "user" and proposal.value.istitle()
    if proposal.sign == "-" and is_person and _TAKEN_OVER.fullmatch(lead_in):
        return proposal._replace(value=quote.episode.speaker, sign="+")
    return None


def _revised(proposals: list[Proposal]) -> list[Proposal]:
    """The reader often takes a correction or a new date for a change. The wording tells."""
    episodes: dict[tuple[str, str], list[Proposal]] = {}
    for one in proposals:
        episodes.setdefault((one.quote.episode.space, one.quote.episode.id), []).append(one)
    done: list[Proposal] = []
    for group in episodes.values():
        done += _corrected(group, done) or _redated(group, done) or _without_echoes(group)
    return done


def _corrected(group: list[Proposal], earlier: list[Proposal]) -> list[Proposal]:
    text = group[0].quote.episode.text
    struck = [one for one in group if one.sign == "x"]
    rights = [one for one in group if one.sign in "=+!" or (one.sign == "~" and not one.phrases)]
    if not (earlier and rights) or group[0].is_in_long_text or not _MISTAKE.search(text):
        return []
    right = max(rights, key=lambda one: (not any(map(one.is_same_value, earlier)), one.confidence))
    if any(map(right.is_same_value, earlier)) and not right.phrases and not struck:
        return []
    return [*struck, right._replace(sign="!")]


def _redated(group: list[Proposal], earlier: list[Proposal]) -> list[Proposal]:
    episode = group[0].quote.episode
    announced = [one for one in earlier if one.sign in "+!" and one.starts_after(episode.at)]
    if not announced or not _NEW_DATE.search(episode.text):
        return []
    return [
        one._replace(sign="!")
        for one in group
        if one.starts_after(episode.at) and any(map(one.is_same_value, earlier))
    ][:1]


def _without_echoes(group: list[Proposal]) -> list[Proposal]:
    """An unnamed end beside a named one is the same end. An undated one of what holds is noise."""
    has_named_end = any(one.sign in "-~" for one in group)
    holding = [one for one in group if one.sign == "="]
    return [
        one
        for one in group
        if not (one.sign == "0" and has_named_end)
        and not (one.sign == "-" and not one.phrases and _is_outweighed(one, holding))
    ]


def _is_outweighed(one: Proposal, others: list[Proposal]) -> bool:
    return any(
        one.is_same_value(other) and other.confidence > one.confidence - 0.1 for other in others
    )
