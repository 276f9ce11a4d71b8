"""Match a question to the graph: from an entity that it names, along relations that it words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphengine.language.questions import ENDING, Question
from graphengine.language.terms import STOP_TERMS, terms
from graphengine.model.facts import Fact
from graphengine.model.ontology import Ontology, Relation
from graphengine.model.periods import Period
from graphengine.model.slots import Side
from graphengine.retrieve.answers.wordings import wordings_of
from graphengine.retrieve.view import SELF_REFERENCE, View
from graphengine.stores.protocol import FactFilter

_MOST_HOPS, _MOST_STARTS, _MOST_BRANCHES, _EDGES_SEEN = 3, 4, 8, 200
_FILLER = frozenset(terms("still current currently name called s user hold exactly first"))
_CHANGES = frozenset(
    terms(
        "start begin become join move switch change get take go back return "
        "since date day month year long"
    )
)
_KINDS = {
    "place": frozenset(terms("place city town country village region area neighbourhood location")),
    "organisation": frozenset(
        terms(
            "company firm organisation organization team club party political group school business"
        )
    ),
    "person": frozenset(terms("person people one colleague")),
    "": frozenset(terms("project thing service")),
}
_TYPES = {"where": ("place", "organisation"), "who": ("person", "organisation")}
# "Works as" is not "works", nor "led by" "led".
_TURNING = frozenset({"as", "by"})
_LOCATING = frozenset({"in", "at", "on", "to", "from"})
_DO = re.compile(r"(?i)\b(?:do|does|did) (?:the )?$")
_POSSESSIVE = re.compile(r"(?i)my|our")
_ANOTHERS = re.compile(r"\w['’]s $")
_ANY_KIND = frozenset().union(*_KINDS.values())


class Word(NamedTuple):
    text: str
    stem: str
    start: int


class Route(NamedTuple):
    """The facts of the last hop, and those that led there.

    `is_open` says that the question names no value to compare them with: "Am I married?".
    """

    facts: list[Fact]
    holder_id: str
    period: Period | None
    via: tuple[Fact, ...] = ()
    is_open: bool = False


def find_routes(
    view: View, question: Question, asker_id: str | None, period: Period | None
) -> list[Route]:
    """Only routes that account for every word of the question count."""
    text = question.text
    words = [
        Word(match[0].lower(), stem, match.start())
        for match in re.finditer(r"\w+", text)
        for stem in terms(match[0])
    ]
    # "What does my uncle do?" asks for his work, though "do" is no word of any relation.
    if re.search(r"(?i)\b(?:do|does|did)\b.* do(?: for a living)?\W*$", text):
        return []
    names = [(named.entity_id, named.span) for named in view.named_in(text)]
    names.sort(key=lambda name: name[1][0] - name[1][1])
    if asker_id and (me := SELF_REFERENCE.search(text)):
        # "I" names no value, so "Do I work at Norde?" must ask for my employers, not its staff.
        names.insert(len(names) if question.form == "value" else 0, (asker_id, me.span()))
    for entity_id, span in names[:_MOST_STARTS]:
        # In "Does Mara live in Berlin?", the other name is the value that is asked about.
        values = [other for _, other in names if question.form != "value" and other != span]
        left = [
            word
            for word in words
            if not any(start <= word.start < end for start, end in (span, *values))
            and word.stem not in STOP_TERMS - {"own"}
        ]
        walk = _Walk(view, question, words, {i for i, other in names if other in values})
        if routes := list(walk.onward(entity_id, span, left, period, ())):
            return routes
    return []


class _Walk:
    def __init__(
        self, view: View, question: Question, words: list[Word], value_ids: set[str]
    ) -> None:
        self._view, self._question, self._words, self._value_ids = view, question, words, value_ids

    def onward(
        self,
        entity_id: str,
        span: tuple[int, int],
        left: list[Word],
        period: Period | None,
        via: tuple[Fact, ...],
    ) -> Iterator[Route]:
        view = self._view
        anywhere = FactFilter(known_at=view.known_at)
        edges = view.space.edges([entity_id], anywhere, _EDGES_SEEN).get(entity_id, [])
        names = {fact.relation for fact in edges}
        if len(edges) == _EDGES_SEEN:
            names |= {relation.name for relation in view.rules.ontology}
        matches = [
            match
            for name in sorted(names)
            if (match := self._match(view.rules.ontology, name, span, left))
        ]
        matches.sort(key=lambda match: (-len(match[2]), not self._is_asked_type(match[0])))
        for relation, side, used in matches:
            facts = self._facts(entity_id, relation, side)
            rest = [word for word in left if word not in used]
            gives_object = bool(facts) and facts[0].subject_id == entity_id
            is_fit = self._may_answer(relation, gives_object)
            if facts and is_fit and self._is_spent(rest, relation, span):
                yield Route(facts, entity_id, period, via, is_open=not self._value_ids)
                return
            wider = (min(span[0], used[0].start), max(span[1], used[-1].start + len(used[-1].text)))
            hops = [f for f in facts if (period or view.valid).overlaps(f.valid_at, f.invalid_at)]
            routes = [
                route
                for fact in (hops[:_MOST_BRANCHES] if len(via) + 1 < _MOST_HOPS else ())
                for route in self.onward(
                    fact.object_id if fact.subject_id == entity_id else fact.subject_id,
                    wider,
                    rest,
                    period and shared_part(period, fact),
                    (*via, fact),
                )
            ]
            if routes:
                yield from routes
                return
        # "When did I leave Norde?" words no relation, but only one joins the two.
        joining = {
            f.relation
            for f in edges
            if {f.subject_id, f.object_id} & (self._value_ids - {entity_id})
        }
        if len(joining) == 1 and self._question.form == "when":
            relation = view.rules.ontology[joining.pop()]
            if self._is_spent(left, relation, span):
                yield Route(self._facts(entity_id, relation, None), entity_id, period, via)

    def _match(
        self, ontology: Ontology, name: str, span: tuple[int, int], left: list[Word]
    ) -> tuple[Relation, Side | None, list[Word]] | None:
        """The side that the entity is on, and the words that say the relation."""
        relation = ontology[name]
        stems, spelled = {word.stem for word in left}, {word.text for word in self._words}
        fitting = [
            one
            for one in wordings_of(relation)
            if one.stems <= stems and one.words & _TURNING <= spelled
        ]
        if not fitting:
            return None
        # In "Which employer did she work for?", the verb is the relation and the noun its kind.
        kind = {word.stem for word in left if self._is_asked_kind(word)}
        verb = {word.stem for word in left if self._is_verb_of(span, word)}
        best = max(
            fitting,
            key=lambda one: (
                len(one.stems - kind),
                not (one.is_noun and one.stems & verb),
                len(one.words & spelled),
                -len(one.words),
            ),
        )
        # A word that stands twice ("my manager's manager") is two hops: take the nearer.
        used = sorted(
            (
                min((w for w in left if w.stem == stem), key=lambda w: abs(w.start - span[0]))
                for stem in best.stems
            ),
            key=lambda word: word.start,
        )
        between = self._question.text[used[-1].start : span[0]]
        leads = span[0] < used[-1].start or (
            best.is_noun and re.search(r"\b(?:of|for|at|on)\b", between)
        )
        # In "Am I Tom's manager?" and "my sister's manager", the manager is not mine.
        if best.is_noun and _ANOTHERS.search(self._question.text, span[1], used[0].start):
            if not self._value_ids:
                return None
            leads = False
        side: Side = best.leader if leads else "object" if best.leader == "subject" else "subject"
        types = {relation.subject_type, relation.object_type}
        is_plain = relation.symmetric or (len(types) == 2 and ("" not in types or "value" in types))
        return relation, None if is_plain else side, used

    def _is_verb_of(self, span: tuple[int, int], word: Word) -> bool:
        """In "What does Tom lead?", "lead" is no noun."""
        text = self._question.text
        is_next = word.start == span[1] + 1 and not _POSSESSIVE.fullmatch(text, *span)
        return is_next and bool(_DO.search(text, 0, span[0]))

    def _is_asked_kind(self, word: Word) -> bool:
        before = self._question.text[: word.start]
        return bool(re.search(r"(?i)\b(?:which|what)(?: (?!is|was|did|do)\w+)? $", before))

    def _is_asked_type(self, relation: Relation) -> bool:
        asked = next((_TYPES[word.text] for word in self._words if word.text in _TYPES), ())
        return relation.object_type in asked

    def _may_answer(self, relation: Relation, gives_object: bool) -> bool:
        """What someone teaches is no answer to where they teach, nor a town to who or why."""
        asked = self._words[0].text
        if asked == "why" or (asked == "who" and gives_object and relation.object_type == "place"):
            return False
        if asked != "where" or relation.object_type in _TYPES["where"]:
            return True
        is_located = any(one.words & _LOCATING for one in wordings_of(relation))
        return is_located and relation.object_type != "person"

    def _facts(self, entity_id: str, relation: Relation, side: Side | None) -> list[Fact]:
        ids = [entity_id]
        return self._view.space.facts(
            FactFilter(
                subject_ids=ids if side == "subject" else None,
                object_ids=ids if side == "object" else None,
                entity_ids=None if side else ids,
                relations=[relation.name],
                known_at=self._view.known_at,
            )
        )

    def _is_spent(self, rest: list[Word], relation: Relation, span: tuple[int, int]) -> bool:
        """Whether what is left of the question asks for nothing more."""
        text, own = (
            self._question.text,
            {stem for one in wordings_of(relation) for stem in one.stems},
        )
        kinds = _KINDS.get(relation.subject_type, frozenset()) | _KINDS.get(
            relation.object_type, frozenset()
        )
        for word in rest:
            after = text[word.start + len(word.text) :]
            describes = re.match(r" (?:that|who|which|\w+ing)\b", after) or (
                word.start + len(word.text) + 1 == span[0] or word.start == span[1] + 1
            )
            is_change = word.stem in _CHANGES or ENDING.fullmatch(word.text)
            if not (
                word.stem in _FILLER
                or (word.stem == "use" and self._question.scope == "previous")
                or (self._is_asked_kind(word) and word.stem in own | kinds)
                or (describes and word.stem in _ANY_KIND)
                or (self._question.form in ("when", "how_long") and (is_change or word.stem in own))
            ):
                return False
        return True


def shared_part(period: Period, fact: Fact) -> Period:
    start = max((time for time in (period.start, fact.valid_at) if time), default=None)
    end = min((time for time in (period.end, fact.invalid_at) if time), default=None)
    return Period(start=start, end=end, precision=period.precision)
