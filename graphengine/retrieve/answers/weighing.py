"""Weigh the reader's proposals against each other, and keep those that convince."""

import re

from graphengine.language.questions import Question
from graphengine.retrieve.answers.proposals import Proposal
from graphengine.retrieve.answers.sentences import sentence_around
from graphengine.retrieve.answers.tracks import share_named

_WOULD = re.compile(r"(?i)\b(?:i|we)(?:['’]d| would) (?!been|had|like you|\w+ed\b)")
_JOKE = re.compile(r"(?i)\b(?:april fool|(?<!not )(?<!no )(?:joking|kidding)|jk\b|i wish[.!])")
_PRANK = re.compile(r"(?i)\b(?:april fool|as a (?:joke|prank))")
_HEARSAY = re.compile(r"(?i)\b(?:rumou?r(?:s|ed)?|telling (?:people|everyone))\b")
_BORNE_OUT = re.compile(r"(?i)\b(?:true|right|confirmed)\b")
_VOTED_DOWN = re.compile(r"(?i)\b(?:motion|proposal) (?:was )?(?:defeated|rejected|failed|lost)\b")
_UNQUOTED_LINE = re.compile(r"(?m)^\w")
_SAME = re.compile(r"(?:[Tt]he )?[Ss]ame\b(?! [A-Z])")
_CLAUSE = re.compile(r"(?:I|We|i|we) \w+")
# The confidence that the best proposal needs, and that any needs.
_SURE, _FAINT = 0.25, 0.15
# Among more episodes than this, a faint mark is more often about someone else.
_CROWD, _FAINT_IN_A_CROWD = 8, 0.3
# The share of the best one's confidence that it takes to change what a surer proposal says.
_TO_CHANGE, _TO_CONTRADICT, _IF_DATED = 0.42, 0.6, 0.8
_IF_ANOTHER_ENDS = 0.5
_BESIDE = 0.6


def plausible(proposals: list[Proposal], question: Question) -> list[Proposal]:
    """Those whose words could answer the question, in the order said."""
    fresh = [one for one in proposals if not _is_quoted_mail(one)]
    kept = [one for one in fresh if one.sign in "0c" or not _is_no_value(one, question)]
    return sorted(kept, key=lambda one: (one.quote.episode.order, one.quote.start))


def convincing(proposals: list[Proposal], episodes_read: int) -> list[Proposal]:
    """A faint proposal may add history, or back a surer one, but not overturn it."""
    best = max((one.confidence for one in proposals), default=0.0)
    if best < _SURE:
        return []
    faint = _FAINT_IN_A_CROWD if episodes_read > _CROWD else _FAINT
    kept: list[Proposal] = []
    for one in proposals:
        bar = best * (_TO_CONTRADICT if one.sign == "=" else _TO_CHANGE)
        bar *= _IF_DATED if one.sign in "+!" and (one.phrases or one.is_time) else 1
        bar *= _IF_ANOTHER_ENDS if one.sign == "+" and _has_predecessor(one, proposals) else 1
        is_harmless = one.sign in "=~" and (not kept or one.is_same_value(kept[-1]))
        if one.confidence >= max(faint, bar):
            kept.append(one)
        elif is_harmless and one.confidence >= faint:
            kept.append(one._replace(phrases=()) if kept and one.sign == "=" else one)
    return kept


def one_per_breath(proposals: list[Proposal]) -> list[Proposal]:
    """Rivals in one sentence, with one date, describe one value: "a greyhound named Pip"."""
    groups: dict[object, list[Proposal]] = {}
    for index, one in enumerate(proposals):
        dates = tuple(phrase.span for phrase in one.phrases)
        key = (sentence_around(one.quote), one.sign, dates) if one.sign in "=+!" else index
        groups.setdefault(key, []).append(one)
    merged = []
    for group in groups.values():
        best, *rest = sorted(group, key=lambda one: -one.confidence)
        close = [one.value for one in rest[:1] if one.confidence >= _BESIDE * best.confidence]
        merged.append(best._replace(besides=tuple(close)))
    return merged


def _has_predecessor(start: Proposal, proposals: list[Proposal]) -> bool:
    """An end told in the same episode bears a start out."""
    return any(
        one.sign == "-"
        and one.quote.episode is start.quote.episode
        and one.confidence > start.confidence
        and not one.is_same_value(start)
        for one in proposals
    )


def _is_quoted_mail(proposal: Proposal) -> bool:
    """A reply repeats the earlier message, whose values may be the very ones that it changes."""
    text, start = proposal.quote.episode.text, proposal.quote.start
    line = text.rfind("\n", 0, start) + 1
    return text.startswith(">", line) and bool(_UNQUOTED_LINE.search(text, 0, line))


def _is_no_value(proposal: Proposal, question: Question) -> bool:
    quote = proposal.quote
    text = quote.episode.text
    is_given = question.form == "value" and share_named(proposal.value, question.text) == 1
    is_unchanged = quote.text.islower() and "current " in text[max(quote.start - 8, 0) : quote.end]
    is_unchanged = is_unchanged or bool(_SAME.match(quote.text))
    sentence = sentence_around(quote)
    is_unreal = proposal.sign in "=+" and (
        _WOULD.search(text, sentence.start, quote.start)
        or _JOKE.search(text, quote.end, sentence.end + 30)
        or _PRANK.search(sentence.text)
        or (_HEARSAY.search(text, sentence.start, quote.start) and not _BORNE_OUT.search(text))
        or _VOTED_DOWN.search(text, quote.end, sentence.end)
    )
    return bool(_CLAUSE.match(quote.text) or is_unchanged or is_unreal) or (
        is_given and " or " not in question.text and not proposal.is_in_long_text
    )
