"""Chat messages as programs hold them: OpenAI-style dicts and LangChain message objects."""

from collections.abc import Iterable, Mapping
from typing import Any

from graphengine.errors import InputError
from graphengine.importers.entries import ROLES, ContentIds, as_dict, as_text, present, words_of
from graphengine.ingest.inputs import NewEpisode, When, parse_input
from graphengine.ingest.intake import Intake

_SHAPE = 'Give each as {"role": "user", "content": "…"}, or as a LangChain message.'


def add_episodes(intake: Intake, episodes: list[NewEpisode]) -> list[str]:
    """One that is already there keeps the time that it came with first, and is no conflict."""
    return [outcome.id for outcome in intake.submit([intake.check(one) for one in episodes])]


def episodes_from(
    messages: Iterable[object],
    *,
    thread: str | None = None,
    speaker: str | None = None,
    at: When | None = None,
) -> list[NewEpisode]:
    """An episode for each message with words in it. `speaker` is who the user is.

    Ids come from the thread and the words, so a conversation that is sent again as it grows, or
    with its start trimmed, keeps them. System prompts are left out: they often hold this memory's
    own context, which must not come back as evidence.
    """
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InputError(f"The messages must be a list. {_SHAPE}")
    ids = ContentIds("message")
    episodes = []
    for number, message in enumerate(messages, 1):
        fields = _fields(message)
        if fields.get("type") in ("function_call", "function_call_output", "reasoning"):
            continue
        wording = as_text(fields.get("role") or fields.get("type")).lower()
        if not (role := ROLES.get(wording.removesuffix("messagechunk"))):
            raise InputError(f"Message {number} has no known role ({wording!r}). {_SHAPE}")
        if not fields.keys() & {"content", "text", "tool_calls", "function_call"}:
            raise InputError(f"Message {number} has no content. {_SHAPE}")
        text = words_of(fields.get("content", fields.get("text")))
        if not text or role == "system":
            continue
        name = as_text(fields.get("name")) or (speaker if role == "user" else None)
        own_time = fields.get("at")
        episode_id = ids.next(thread, role, name, own_time, fields.get("id"), text)
        given = present(id=episode_id, at=own_time or at, speaker=name, thread=thread)
        episodes.append(parse_input(NewEpisode, given | {"text": text, "role": role}))
    return episodes


def _fields(message: object) -> dict[str, Any]:
    if isinstance(message, tuple) and len(message) == 2:
        return {"role": message[0], "content": message[1]}
    if isinstance(message, Mapping):
        # LangChain's messages_to_dict puts the fields one level down.
        return {**message, **as_dict(message.get("data"))}
    names = ("role", "type", "content", "name", "id")
    return {name: getattr(message, name) for name in names if hasattr(message, name)}
