"""Which of a table's columns hold which field of an episode or a fact."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from graphengine.errors import InputError

# Each field's usual names, best first, without case, spaces or punctuation.
_FACT = {
    "subject": "subject subjectname subj head headentity sourceentity sourcenode entity "
    "source src s",
    "relation": "relation predicate relationship relationname relationtype relationshiptype rel "
    "pred property attribute edge edgetype type p",
    "object": "object objectname obj tail tailentity targetentity targetnode target value dst o",
    "valid_at": "validat validfrom validsince validstart start startdate starttime startyear "
    "startat startsat startedat started from fromdate datefrom since begin begindate "
    "effectivefrom effectivedate date timestamp datetime time year when",
    "invalid_at": "invalidat validto validuntil validtill validend invalidfrom end enddate endtime "
    "endyear endat endsat endedat ended to todate dateto until effectiveto effectiveuntil",
    "at": "at saidat statedat reportedat",
    "subject_key": "subjectkey",
    "object_key": "objectkey",
    "id": "id",
    "metadata": "metadata",
}
_EPISODE = {
    "text": "text content message body messagetext messagebody episodebody utterance msg comment "
    "note notes",
    "speaker": "speaker speakername author authorname sender sendername from "
    "username user name who",
    "speaker_id": "speakerid authorid senderid fromid userid",
    "at": "at saidat timestamp datetime sentat createdat created createtime referencetime "
    "validat date time ts when",
    "role": "role",
    "thread": "thread threadid conversation conversationid session sessionid chat chatid channel",
    "seq": "seq",
    "id": "id",
    "metadata": "metadata",
    # Rows that share a source replace one another, so no column is taken for it unasked.
    "source": "",
}
TRIPLE = ("subject", "relation", "object")
TIME_FIELDS = ("valid_at", "invalid_at", "at")
# The time of day, where it has a column of its own beside the date.
CLOCK = "clock"

Layout = dict[str, str]


def plain(name: str) -> str:
    """`Valid At (UTC)`, `validAt` and `valid_at` are one name."""
    return re.sub(r"[\W_]+", "", re.sub(r"\([^()]*\)", "", name[:200]).casefold())


def check_columns(columns: Mapping[str, str]) -> dict[str, str]:
    """The caller's map from field to column, with each field under its own name."""
    fields = {plain(name): name for name in (*_FACT, *_EPISODE)} | {"predicate": "relation"}
    for name, column in columns.items():
        if plain(str(name)) not in fields or not isinstance(column, str):
            raise InputError(
                f"Cannot map {name!r} to {column!r}. Give FIELD=COLUMN, where FIELD is one of: "
                f"{', '.join(_FACT | _EPISODE)}."
            )
    return {fields[plain(name)]: column for name, column in columns.items()}


def layout_of(names: Iterable[str], columns: Mapping[str, str]) -> Layout | None:
    """Field to column name, or `None` if the columns make neither a fact nor an episode."""
    return _layout(tuple(names), tuple(columns.items()))


def no_layout(names: Iterable[str], columns: Mapping[str, str]) -> str:
    """Why `layout_of` found nothing, and the fix."""
    names = tuple(names)
    shown = ", ".join(repr(name[:40]) for name in names[:12]) or "none"
    if absent := [name for name in columns.values() if name and not _find(names, name)]:
        return f"There is no column {absent[0]!r} (found: {shown}). Check --column."
    missing = [field for field in TRIPLE if field not in _match(names, _FACT, columns)]
    if len(missing) == 3:
        missing = ["text"]
    return (
        f"There is no column for {' or '.join(missing)} (found: {shown}). Facts need subject, "
        f"relation and object, and episodes need text. Map one with --column {missing[0]}=NAME "
        "(columns= in Python)."
    )


def lacking(names: Iterable[str], columns: Mapping[str, str]) -> bool:
    """Whether a column that the caller named is not among these."""
    names = tuple(names)
    return any(name and not _find(names, name) for name in columns.values())


@lru_cache(maxsize=256)
def _layout(names: tuple[str, ...], pairs: tuple[tuple[str, str], ...]) -> Layout | None:
    columns = dict(pairs)
    fact, episode = _match(names, _FACT, columns), _match(names, _EPISODE, columns)
    if all(field in fact for field in TRIPLE) and not columns.get("text"):
        return fact
    # With a relation in it, this is a table of facts that lacks a column, whatever else it has.
    meant_facts = plain(fact.get("relation", "")) in ("relation", "predicate") or any(
        columns.get(field) for field in TRIPLE
    )
    if "text" not in episode or (meant_facts and not columns.get("text")):
        return None
    clock = _find(names, "time")
    if plain(episode.get("at", "")) == "date" and clock and clock not in episode.values():
        episode[CLOCK] = clock
    return episode


def _match(names: tuple[str, ...], usual: dict[str, str], columns: Mapping[str, str]) -> Layout:
    chosen = {field: _find(names, name) for field, name in columns.items() if field in usual}
    free = {plain(name): name for name in reversed(names) if name not in chosen.values()}
    for field in usual.keys() - chosen.keys():
        chosen[field] = next((free[one] for one in usual[field].split() if one in free), None)
    return {field: name for field, name in chosen.items() if name is not None}


def _find(names: tuple[str, ...], wanted: str) -> str | None:
    if not wanted or wanted in names:
        return wanted or None
    return next((name for name in names if plain(name) == plain(wanted) != ""), None)
