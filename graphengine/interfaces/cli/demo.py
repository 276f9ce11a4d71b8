"""A short story through the real pipeline: a move, a correction, and two system times."""

import os
import tempfile
from argparse import Namespace
from datetime import datetime
from pathlib import Path
from typing import Any

from graphengine.errors import ModelError
from graphengine.interfaces import wording
from graphengine.interfaces.cli import layout
from graphengine.interfaces.cli.options import Commands, add_command
from graphengine.interfaces.cli.output import report
from graphengine.interfaces.cli.progress import drain
from graphengine.memory import Memory
from graphengine.model.facts import Fact

_SPEAKER = "Ilka"
_MOVE = (
    ("2023-02-06", "I live in Ravenna, and I work at Halden Freight."),
    ("2024-09-16", "We moved to Trieste last weekend. Boxes everywhere!"),
)
_SLIP = (("2025-05-12", "I joined Quillon Maps last week."),)
_CORRECTION = (("2025-05-13", "Sorry, I meant Quillon Labs."),)
_CORRECTED_QUESTION = "Where does Ilka work?"
_YEARS, _CELLS_A_YEAR = (2023, 2024, 2025), 8


def register(commands: Commands) -> None:
    add_command(commands, "demo", _demo, "see it work, on a temporary file")


def _demo(args: Namespace) -> None:
    with (
        tempfile.TemporaryDirectory(prefix="graphengine-demo-") as folder,
        Memory(Path(folder) / "demo.db") as memory,
    ):
        tour = _Tour(memory, is_shown=not args.json)
        tour.part("1. A move closes the old fact, which stays readable")
        tour.tell(_MOVE)
        tour.timeline("lives_in")
        tour.ask("Where does Ilka live?")
        tour.ask("Where did Ilka live in March 2024?")
        tour.ask("When did Ilka move to Trieste?")

        tour.part("2. A correction means that it was never true")
        before = tour.tell(_SLIP)
        tour.timeline("works_at")
        tour.tell(_CORRECTION)
        tour.timeline("works_at")

        tour.part("3. The memory still knows what it believed, and when")
        tour.ask(_CORRECTED_QUESTION, known_at=before)
        tour.ask(_CORRECTED_QUESTION)
    # `./run` sets this, since it puts no `graphengine` on the PATH.
    command = os.environ.get("_GRAPHENGINE_COMMAND", "graphengine")
    report(
        args,
        tour.record,
        "\nAll of that was worked out just now, on this machine, with no LLM. Try your own:\n\n"
        f'  {command} add "I moved to Trieste in March."\n'
        f'  {command} ask "Where do I live?"\n'
        f"  {command} import chatgpt-export.zip",
    )


class _Tour:
    """Runs each step, keeps its result for --json, and shows it as it happens."""

    def __init__(self, memory: Memory, is_shown: bool) -> None:
        self._memory, self._is_shown = memory, is_shown
        self.record: dict[str, list[Any]] = {"episodes": [], "facts": [], "answers": []}

    def part(self, title: str) -> None:
        if self._is_shown:
            layout.heading(title)

    def tell(self, lines: tuple[tuple[str, str], ...]) -> datetime:
        """Gives a system time at which the lines had been read."""
        self._show()
        for at, text in lines:
            episode_id = self._memory.add(text, at=at, speaker=_SPEAKER, thread="chat")
            self.record["episodes"].append(self._memory.episode(episode_id))
            self._show((f"{at}  ", "dim"), (f"{_SPEAKER}: ", "bold"), (text, "italic"))
        for failure in drain(self._memory).failures:
            raise ModelError(f"The story could not be read: {failure.cause}")
        return max(fact.recorded_at for fact in self._memory.timeline())

    def timeline(self, relation: str) -> None:
        facts = self._memory.timeline(_SPEAKER, relation)
        self.record["facts"] += facts
        axis = "".join(f"{year:<{_CELLS_A_YEAR}}" for year in _YEARS)
        self._show()
        self._show((f"{relation:<16}{axis}", "dim"))
        for fact in facts:
            bar = _bar(fact).ljust(len(axis)), "yellow" if fact.invalid_at else "green"
            dates = f"  {wording.start(fact).removeprefix('by ')} to {wording.end(fact) or 'now'}"
            self._show((f"{fact.object:<16}", ""), bar, (dates, "cyan"))

    def ask(self, question: str, known_at: datetime | None = None) -> None:
        # The graph holds these answers, so the reader's large model need not be fetched.
        answer = self._memory.ask(question, known_at=known_at, reader=False)
        known = known_at and known_at.isoformat()
        self.record["answers"].append(
            {"question": question, "known_at": known, "values": answer.values}
        )
        self._show()
        self._show((question, ""), (" (as known before the correction)" if known else "", "cyan"))
        source = "".join(f'  "{passage.text}"' for passage in answer.passages[:1])
        self._show((f"  {', '.join(answer.values) or answer.text}", "bold green"), (source, "dim"))

    def _show(self, *parts: tuple[str, str]) -> None:
        if self._is_shown:
            layout.spans(("  ", ""), *parts)


def _bar(fact: Fact) -> str:
    """The fact's interval, drawn under the years."""

    def cell(time: datetime) -> int:
        months = (time.year - _YEARS[0]) * 12 + time.month - 1
        return months * _CELLS_A_YEAR // 12

    indent = " " * cell(fact.valid_at) if fact.valid_at else ""
    if fact.invalid_at:
        return indent.ljust(cell(fact.invalid_at), "━")
    return indent.ljust(len(_YEARS) * _CELLS_A_YEAR - 1, "━") + "▶"
