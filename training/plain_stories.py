"""Print labelled stories made of bare statements, in which a few names recur in many relations.

The written stories seldom put "A reports to B" beside a question on B's spouse or B's manager.
These teach the reader to mind the relation and its direction, and not only the names.
"""

import argparse
import random
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from labelled import read_stories

HERE = Path(__file__).parent
DATA = tomllib.loads((HERE / "plain_relations.toml").read_text(encoding="utf-8"))
RELATIONS: dict[str, dict[str, Any]] = DATA["relations"]
WORDS: dict[str, list[str]] = {sort: words.split() for sort, words in DATA["words"].items()}
SIDES = ("subject", "object")
SLOTS = ("{s}", "{o}")
SIGNS = {"holds": "=", "starts": "+", "ends": "-"}
CAST = {"person": 4, "firm": 3, "project": 2, "town": 3}
Pair = tuple[str, str]


class Track(NamedTuple):
    """The values on one side of a relation, with `holder` on the other."""

    relation: str
    side: int
    holder: str


@dataclass
class Statement:
    template: str
    pair: Pair
    time: str
    marks: list[tuple[Track, int, str]]  # each with the slot that it marks, and its sign


def invented(sort: str, first_names: list[str], rng: random.Random) -> str:
    def word(kind: str) -> str:
        return rng.choice(WORDS[kind])

    def maybe(text: str) -> str:
        return rng.choice([text, ""])

    match sort:
        case "person":
            return rng.choice(first_names) + maybe(f" {word('surname')}")
        case "firm":
            return word("stem") + word("ending") + maybe(f" {word('trade')}")
        case "project":
            return maybe("Project ") + word("stem") + word("ending")
        case "money":
            return f"{rng.choice('$£€')}{rng.randint(8, 190) * 50:,}"
        case "day":
            day, month = rng.randint(1, 28), word("month")
            return rng.choice([f"{day} {month}", f"{month} {day}"])
        case "time":
            month, day = f"in {word('month')}", f"on {invented('day', [], rng)}"
            return rng.choice(["", "", "today", "yesterday", "last week", "last month", month, day])
    return word(sort)


def in_first_person(template: str, slot: str) -> str:
    """The slot becomes "I", "me" or "my" between angle brackets, and its verb is made to agree."""
    name = re.escape(slot)

    def agreeing(match: re.Match[str]) -> str:
        verb = {"is": "am", "has": "have", "does": "do", "was": "was"}.get(match[3])
        return f"{match[1]}<I>{match[2]} {verb or match[3].removesuffix('s')}"

    text = re.sub(name + "'s", "<my>", template)
    text = re.sub(rf"(^|that |where ){name}( now| no longer|) (\w+)", agreeing, text)
    if text.endswith("?"):
        for verb, own in (("does", "do"), ("is", "am"), ("did", "did"), ("was", "was")):
            text = text.replace(f" {verb} {slot}", f" {own} <I>")
            text = text.replace(f"{verb.title()} {slot}", f"{own.title()} <I>")
    return text.replace(slot, "<me>")


def filled(template: str, pair: Pair, me: str, labels: tuple[str, str] = ("", "")) -> str:
    for slot, name, label in zip(SLOTS, pair, labels, strict=True):
        form = f"[%s|{label}]" if label else "%s"
        if name == me:
            template = re.sub("<(\\w+)>", form % r"\1", in_first_person(template, slot))
        template = template.replace(slot, form % name)
    return template.replace("the Project ", "the ")


class World:
    def __init__(self, first_names: list[str], rng: random.Random) -> None:
        self.rng = rng
        self.cast = {
            sort: sorted({invented(sort, first_names, rng) for _ in range(CAST.get(sort, 4))})
            for sort in sorted({sort for one in RELATIONS.values() for sort in one["sides"]})
        }
        self.speaker = rng.choice(first_names)
        self.me = self.speaker if rng.random() < 0.5 else ""
        self.cast["person"] += [self.me] * 2 if self.me else []
        shuffled = rng.sample(sorted(RELATIONS), len(RELATIONS))
        self.relations = list({RELATIONS[one].get("family", one): one for one in shuffled}.values())
        self.pairs: dict[str, list[Pair]] = {name: [] for name in self.relations}
        self.statements: list[Statement] = []
        for name in rng.choices(self.relations[: rng.randint(3, 7)], k=rng.randint(2, 11)):
            self.tell(name)

    def pair(self, name: str) -> Pair:
        subject, value = (self.rng.choice(self.cast[sort]) for sort in RELATIONS[name]["sides"])
        return subject, value

    def tell(self, name: str) -> None:
        relation, held, pair = RELATIONS[name], self.pairs[name], self.pair(name)
        fixed = 1 - SIDES.index(relation["single"]) if "single" in relation else None
        rivals = [one for one in held if fixed is not None and one[fixed] == pair[fixed]]
        kind = "starts" if rivals or ("starts" in relation and self.rng.random() < 0.3) else "holds"
        is_taken = any({*one} == {*pair} for one in held) or (
            relation.get("symmetric") and any({*one} & {*pair} for one in held)
        )
        if held and "ends" in relation and self.rng.random() < 0.3:
            kind, pair, rivals = "ends", self.rng.choice(held), []
        elif pair[0] == pair[1] or is_taken or kind not in relation:
            return
        marks = [
            (
                Track(name, 1 if relation.get("symmetric") else side, pair[1 - side]),
                side,
                SIGNS[kind],
            )
            for side in (0, 1)
        ]
        if fixed is not None:
            marks += [(Track(name, fixed, rival[1 - fixed]), fixed, "-") for rival in rivals]
        held[:] = [one for one in held if one not in (pair, *rivals)] + [pair] * (kind != "ends")
        template = self.rng.choice(relation[kind])
        time = invented("time", [], self.rng) if "{t}" in template else ""
        self.statements.append(Statement(template.replace(" {t}", ""), pair, time, marks))

    def questions(self, track: Track) -> list[str]:
        relation = RELATIONS[track.relation]
        templates = relation.get(SIDES[track.side], [])
        if SIDES[track.side] == relation.get("single", "object"):
            templates = templates + relation.get("checks", [])
        told = [one.pair[slot] for one in self.statements for t, slot, _ in one.marks if t == track]
        # The value to check is a right one, or whoever the holder is linked with in any way.
        told += [name for one in self.statements if track.holder in one.pair for name in one.pair]
        others = [one for one in self.cast[relation["sides"][track.side]] if one != track.holder]
        value = self.rng.choice([one for one in told if one in others] or others or ["Nobody"])
        pair = (track.holder, value) if track.side else (value, track.holder)
        asked = (filled(one, pair, self.me) for one in templates)
        return [one for one in asked if not one.endswith("of me")]

    def near_misses(self, told: list[Track]) -> list[Track]:
        """Tracks with no value, whose holder mostly stands beside a value of the right sort."""
        misses = []
        for one in self.statements:
            own = one.marks[0][0].relation
            for slot, name, side in (
                (i, n, s) for i in (0, 1) for n in self.relations for s in (0, 1)
            ):
                sorts, beside = RELATIONS[name]["sides"], RELATIONS[own]["sides"]
                is_alike = sorts[side] == beside[1 - slot]
                is_side = side or not RELATIONS[name].get("symmetric")
                if sorts[1 - side] == beside[slot] and is_side:
                    weight = 12 if name == own else 5 if is_alike else 1
                    misses += [Track(name, side, one.pair[slot])] * weight
        return [one for one in misses if one not in told and self.questions(one)]

    def hops(self, track: Track) -> list[str]:
        sort = RELATIONS[track.relation]["sides"][track.side]
        inner = [one for one in self.questions(track) if not one.endswith("?")]
        outer = [
            one.replace(SLOTS[1 - side], "<{}>")
            for relation in RELATIONS.values()
            for side in (0, 1)
            for one in relation.get(SIDES[side], [])
            if relation["sides"][1 - side] == sort and one.endswith("?") and " the {" not in one
        ]
        return [self.rng.choice(outer).format(self.rng.choice(inner))] if inner and outer else []

    def sentence(self, statement: Statement, letters: dict[Track, str]) -> str:
        first, second = (
            "|".join(
                f"{letters[track]}{sign} {statement.time}".strip()
                for track, marked, sign in statement.marks
                if marked == slot and track in letters
            )
            for slot in (0, 1)
        )
        text = filled(statement.template, statement.pair, self.me, (first, second))
        return re.sub(r"^(\[?)my", r"\1My", f"{text} {statement.time}".strip() + ".")

    def story(self) -> str:
        rng = self.rng
        told = list(dict.fromkeys(mark[0] for one in self.statements for mark in one.marks))
        askable = [track for track in told if self.questions(track)]
        letters = dict(zip(rng.sample(askable, min(len(askable), 2)), "ab", strict=False))
        voice = self.speaker if self.me or rng.random() < 0.5 else "doc notes"
        text = "== plain"
        for index, one in enumerate(self.statements):
            text += " " if index and rng.random() < 0.2 else f"\n{voice}: "
            text += self.sentence(one, letters)
        for track, letter in letters.items():
            many = "" if RELATIONS[track.relation].get("single") == SIDES[track.side] else "*"
            cells = [track.holder, track.relation, *self.questions(track)]
            text += f"\n{letter}{many}: {' | '.join(cells)}"
            text += "".join(f"\nhop: {hop}" for hop in self.hops(track))
        if misses := self.near_misses(told):
            text += f"\nnone: {' | '.join(self.questions(rng.choice(misses)))}"
        return text + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many stories to try for")
    stories = (one for path in HERE.glob("stories/*.txt") for one in read_stories(path)[0])
    speakers = {turn.speaker for one in stories for turn in one.turns if turn.role == "user"}
    first_names = sorted(name for name in speakers if name.isalpha() and name.istitle())
    rng = random.Random(0)
    worlds = (World(first_names, rng) for _ in range(parser.parse_args().count))
    print(*(world.story() for world in worlds if world.statements), sep="\n")


if __name__ == "__main__":
    main()
