"""The reader goes by the names in a question, so it is asked again under a thing's other name."""

import re
from collections.abc import Iterator, Sequence

from graphengine.retrieve.answers.windows import Excerpt
from graphengine.retrieve.view import View

_NAME = r"[A-Z][\w-]+(?: [A-Z][\w-]+){0,3}"
_NICKNAMED = re.compile(rf"({_NAME}),? \(?(?:who goes by|aka|(?:also )?known as) ({_NAME})")
_RENAMED = re.compile(
    rf"({_NAME})(?: \w+){{0,3}} (?:re(?:branded|named)(?: itself)?(?: as| to)?|"
    rf"changed (?:its|her|his|their) name to|now (?:called|known as|trading as|goes by)) ({_NAME})"
)
# "Ana got married, so she is Ana Berg now."
_NEW_SURNAME = re.compile(r"(?:goes by|['’]s| is|name is) (?:now )?(([A-Z]\w+) [A-Z][\w-]+)")
_NAME_CHANGE = re.compile(r"(?i)\b(?:married|name|goes by|divorce\w*)\b")


def under_other_name(views: Sequence[View], text: str, excerpts: list[Excerpt]) -> str | None:
    """The question with one name swapped for another that the excerpts use."""
    story = "\n".join(excerpt.turn.text for excerpt in excerpts)
    for one, other in (*_stored_pairs(views, text), *_told_pairs(story)):
        for asked, swapped in ((one, other), (other, one)):
            # A person may be asked about by title and surname.
            titled = rf"(?:Mr|Mrs|Ms|Dr)\.? {re.escape(asked.split()[-1])}"
            name = rf"(?i)\b(?:{re.escape(asked)}|{titled})\b"
            is_new = swapped.casefold() not in asked.casefold() and asked not in swapped
            if is_new and swapped in story and swapped not in text and re.search(name, text):
                return re.sub(name, swapped.replace("\\", r"\\"), text, count=1)
    return None


def _stored_pairs(views: Sequence[View], text: str) -> Iterator[tuple[str, str]]:
    for view in views:
        for entity in view.entities(named.entity_id for named in view.named_in(text)):
            yield from ((entity.name, alias) for alias in entity.aliases)


def _told_pairs(story: str) -> Iterator[tuple[str, str]]:
    yield from (*_RENAMED.findall(story), *_NICKNAMED.findall(story))
    for line in story.splitlines():
        for match in _NEW_SURNAME.finditer(line) if _NAME_CHANGE.search(line) else ():
            namesakes = set(re.findall(rf"\b{match[2]} [A-Z][\w-]+", story)) - {match[1]}
            if len(namesakes) == 1:
                yield namesakes.pop(), match[1]
