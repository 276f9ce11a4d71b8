"""What a notebook shows of each kind of result. Importing this registers them."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from graphengine.interfaces import wording
from graphengine.interfaces.notebook.markup import (
    fields,
    heading,
    paragraph,
    section,
    table,
    verbatim,
)
from graphengine.model.base import Record, html_of
from graphengine.model.episodes import Episode
from graphengine.model.facts import Entity, Fact
from graphengine.model.rows import Rows
from graphengine.retrieve.answers import Answer
from graphengine.retrieve.context import Context
from graphengine.retrieve.history import Change, Explanation, Source
from graphengine.retrieve.listing import Failure, Status
from graphengine.retrieve.search import Passage, SearchResult

Columns = dict[str, Callable[[Any], object]]


def _standing(passage: Passage) -> str:
    return "corrected" if passage.corrected_by else "superseded" if passage.superseded_by else ""


def _changed_at(change: Change) -> str:
    bound = {"started": wording.start, "ended": wording.end}.get(change.kind)
    return bound(change.fact) if bound else wording.system_time(change.at)


_SAID: Columns = {
    "Said": lambda row: wording.moment(row.at),
    "Speaker": lambda row: wording.speaker(row.speaker, row.role),
}
_COLUMNS: dict[type, Columns] = {
    Fact: {
        "Subject": lambda fact: fact.subject,
        "Relation": lambda fact: fact.relation,
        "Object": lambda fact: fact.object,
        "From": wording.start,
        "To": wording.end,
        "Recorded": lambda fact: wording.system_time(fact.recorded_at),
        "Expired": lambda fact: fact.expired_at and wording.system_time(fact.expired_at),
        "Id": lambda fact: fact.id,
    },
    Passage: {
        **_SAID,
        "Text": lambda passage: passage.text,
        "Since": _standing,
        "Score": lambda passage: f"{passage.score:.2f}",
        "Episode": lambda passage: passage.episode_id,
    },
    Episode: {
        **_SAID,
        "Text": lambda episode: episode.text or wording.ERASED,
        "Thread": lambda episode: episode.thread,
        "Source": lambda episode: episode.source,
        "Metadata": lambda one: (
            json.dumps(one.metadata, ensure_ascii=False) if one.metadata else ""
        ),
        "Id": lambda episode: episode.id,
    },
    Entity: {
        "Name": lambda entity: entity.name,
        "Type": lambda entity: entity.type,
        "Also called": lambda entity: ", ".join(entity.aliases),
        "Key": lambda entity: entity.key,
        "Id": lambda entity: entity.id,
    },
    Change: {
        "When": _changed_at,
        "Change": lambda change: change.kind,
        "Fact": lambda change: change.fact.text,
        "From": lambda change: wording.start(change.fact),
        "To": lambda change: wording.end(change.fact),
    },
    Source: {
        "Said": lambda source: wording.moment(source.at),
        "Author": lambda source: source.author,
        "Quote": lambda source: source.quote or wording.ERASED,
        "Episode": lambda source: source.episode_id,
    },
    Failure: {
        "Episode": lambda failure: failure.episode_id,
        "Attempts": lambda failure: failure.attempts,
        "Cause": lambda failure: failure.cause,
    },
}


def _table(rows: Sequence[Record]) -> str:
    """Less the columns that no row fills."""
    columns = {
        header: read
        for header, read in _COLUMNS[type(rows[0])].items()
        if any(read(row) not in (None, "") for row in rows)
    }
    return table(columns, ([read(row) for read in columns.values()] for row in rows), len(rows))


def _titled(groups: dict[str, Sequence[Record]]) -> str:
    return "".join(heading(title) + _table(rows) for title, rows in groups.items() if rows)


@html_of.register(Rows)
def _rows(rows: Rows[Record]) -> str | None:
    if not rows:
        return section(paragraph("No rows."))
    kinds = set(map(type, rows))
    return section(_table(rows)) if len(kinds) == 1 and kinds <= _COLUMNS.keys() else None


@html_of.register(Record)
def _one_row(record: Record) -> str | None:
    return _rows(Rows([record]))


@html_of.register(Answer)
def _answer(answer: Answer) -> str:
    return section(
        heading(", ".join(answer.values) or "No answer"),
        paragraph(answer.text),
        _titled({"Facts": answer.facts, "Sources": answer.passages}),
    )


@html_of.register(SearchResult)
def _search_result(found: SearchResult) -> str:
    tables = _titled({"Facts": found.facts, "Passages": found.passages})
    return section(tables or paragraph("Nothing was found."))


@html_of.register(Context)
def _context(context: Context) -> str:
    cited = [(f"[{one.number}]", one.episode_id, one.space) for one in context.citations]
    return section(
        verbatim(context.text),
        table(("Citation", "Episode", "Space"), cited, len(cited)) if cited else "",
        paragraph(f"{context.tokens:,} tokens."),
    )


@html_of.register(Explanation)
def _explanation(why: Explanation) -> str:
    groups: dict[str, Sequence[Record]] = {
        "Versions": why.versions,
        "Supported by": why.supported_by,
        "Ended by": why.ended_by,
        "Retracted by": why.retracted_by,
        "Outranked": why.outranked,
    }
    standing = " (no longer believed)" if why.fact.expired_at else ""
    return section(heading(why.fact.text + standing), _titled(groups))


@html_of.register(Status)
def _status(status: Status) -> str:
    values = status.model_dump(exclude={"failures", "usage"}) | status.usage
    named = {name.replace("_", " ").capitalize(): value for name, value in values.items()}
    return section(fields(named), _titled({"Failures": status.failures}))
