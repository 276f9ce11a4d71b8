"""Read the labelled stories that FORMAT.md describes. Run it on files to check them."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

MARK = re.compile(r"\[([^\[\]|]+)\|([^\[\]]+)\]")
LABEL = re.compile(r"([a-f])([=+\-~!x0c])(?: (.+))?")
TRACK = re.compile(r"([a-f])(\*?): (.+)")
Span = tuple[int, int]


@dataclass
class Mark:
    track: str
    sign: str
    span: Span
    times: list[Span]


@dataclass
class Turn:
    speaker: str
    role: str
    text: str
    marks: list[Mark]


@dataclass
class Track:
    subject: str
    relation: str
    coexists: bool
    questions: list[str]


@dataclass
class Story:
    kind: str
    turns: list[Turn] = field(default_factory=list)
    tracks: dict[str, Track] = field(default_factory=dict)
    unanswered: list[str] = field(default_factory=list)
    hops: list[str] = field(default_factory=list)


def nearest(phrase: str, text: str, position: int) -> Span:
    found = [match.span() for match in re.finditer(re.escape(phrase), text, re.IGNORECASE)]
    if not found:
        raise ValueError(f"the time phrase {phrase!r} is not in the episode")
    return min(found, key=lambda span: abs(span[0] - position))


def read_turn(line: str) -> Turn:
    speaker, separator, marked = line.partition(": ")
    if not separator:
        raise ValueError("expected 'Speaker: text'")
    role = "document" if speaker.startswith("doc ") else "user"
    marked = marked.replace("\\n", "\n")
    text = MARK.sub(r"\1", marked)
    marks = []
    for match in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: match.start()]))
        for label in match[2].split("|"):
            parts = LABEL.fullmatch(label.strip())
            if not parts:
                raise ValueError(f"bad mark {label!r}")
            phrases = parts[3].split(" .. ") if parts[3] else []
            times = [nearest(phrase.strip(), text, start) for phrase in phrases]
            marks.append(Mark(parts[1], parts[2], (start, start + len(match[1])), times))
    role = "assistant" if speaker == "assistant" else role
    return Turn(speaker.removeprefix("doc "), role, text, marks)


def read_story(block: str) -> Story:
    kind, *lines = [line.strip() for line in block.splitlines() if line.strip()]
    story = Story(kind)
    for line in lines:
        cells = [cell.strip() for cell in line.partition(": ")[2].split(" | ")]
        if track := TRACK.fullmatch(line):
            if len(cells) < 3:
                raise ValueError("a track needs a subject, a relation and a question")
            story.tracks[track[1]] = Track(cells[0], cells[1], bool(track[2]), cells[2:])
        elif line.startswith("none: "):
            story.unanswered += cells
        elif line.startswith("hop: "):
            if not all(re.fullmatch(r"[^<>]*<[^<>]+>[^<>]*", cell) for cell in cells):
                raise ValueError("each hop question needs exactly one <...>")
            story.hops += cells
        else:
            story.turns.append(read_turn(line))
    if not story.turns:
        raise ValueError("a story needs an episode")
    marked = {mark.track for turn in story.turns for mark in turn.marks}
    if marked != set(story.tracks):
        raise ValueError(f"marks use {sorted(marked)}, but the tracks are {sorted(story.tracks)}")
    return story


def read_stories(path: Path) -> tuple[list[Story], list[str]]:
    """The good stories of a file, and a message for each bad one."""
    stories, faults = [], []
    for block in re.split(r"(?m)^== ", path.read_text(encoding="utf-8"))[1:]:
        try:
            stories.append(read_story(block))
        except ValueError as error:
            faults.append(f"{path}: {error}, in the story that starts {block[:90]!r}")
    return stories, faults


if __name__ == "__main__":
    results = [read_stories(Path(name)) for name in sys.argv[1:]]
    problems = [fault for _, faults in results for fault in faults]
    print(*problems, f"{sum(len(stories) for stories, _ in results)} good stories", sep="\n")
    sys.exit(bool(problems))
