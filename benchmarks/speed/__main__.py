"""Prints the speed table, with each figure beside its baseline from the same run."""

import argparse
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import processes, reads, writes
from benchmarks.speed.bench import Bench, say
from benchmarks.speed.corpus import generate_corpus, read_corpus
from benchmarks.speed.report import EMBEDDED, NEO4J, Figure, hardware, tables
from benchmarks.speed.timing import cpu_clock

ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (
        *(writes.ingest, writes.add, reads.search, reads.as_of, reads.after_add, reads.facts),
        *(writes.episode, writes.timeline, reads.spaces, processes.cold),
        *(reads.ask, reads.recall, processes.footprint, processes.long),
    )
}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    flag = parser.add_argument
    flag("--cases", type=Path, help="a case file of conversations (default: generated turns)")
    flag("--keep", type=Path, metavar="FOLDER", help="keep the filled stores here, for later runs")
    flag("--neo4j", metavar="URL", help="a server to measure too; it keeps the filled spaces")
    flag("--spare-neo4j", metavar="URL", help="an empty server, for the baseline of 'spaces'")
    flag("--stores", nargs="+", choices=(EMBEDDED, NEO4J), help="default: all that are at hand")
    flag("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    flag("--scale", type=float, default=1.0, help="multiplies every size (default: 1)")
    flag("--samples", type=int, default=100, help="timed calls for each figure (default: 100)")
    flag("--cpu", action="store_true", help="count this process's CPU time, for a busy machine")
    arguments = parser.parse_args(argv)
    arguments.stores = arguments.stores or [EMBEDDED, *([NEO4J] if arguments.neo4j else [])]
    if NEO4J in arguments.stores and not arguments.neo4j:
        parser.error("name the server with --neo4j URL")
    if not 0 < arguments.scale <= 1 or arguments.samples < 1:
        parser.error("--scale is above 0 and at most 1, and --samples at least 1")
    if arguments.cases and not arguments.cases.is_file():
        parser.error(f"there is no case file at {arguments.cases}")
    return arguments


def measure(bench: Bench, rows: Sequence[str]) -> tuple[list[Figure], list[str]]:
    """The figures, and the rows that failed. A failure does not cost the rest of a long run."""
    figures, failed = [], []
    for name in rows:
        began = time.monotonic()
        try:
            for figure in ROWS[name](bench):
                say(f"  {' | '.join([figure.measure, *figure.cells])}")
                figures.append(figure)
        except Exception:
            traceback.print_exc()
            failed.append(f"{name} ({bench.store})")
        say(f"{bench.store}, {name}: {time.monotonic() - began:.0f} s")
    return figures, failed


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    corpus = read_corpus(arguments.cases) if arguments.cases else generate_corpus()
    clock, load = cpu_clock if arguments.cpu else time.perf_counter, os.getloadavg()[0]
    figures, failed = {}, []
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        embedded = Bench(corpus, folder, arguments.scale, arguments.samples, clock)
        server = replace(embedded, url=arguments.neo4j, spare_url=arguments.spare_neo4j)
        for store in arguments.stores:
            figures[store], faults = measure(server if store == NEO4J else embedded, arguments.rows)
            failed += faults
    print(f"{hardware()}; load average {load:.1f} at the start. The text is {corpus.origin}.")
    print(f"{'CPU times' if arguments.cpu else 'Times'} are p50, with p95 in brackets.\n")
    print(tables(figures))
    if failed:
        print(f"\nThese rows failed: {', '.join(failed)}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
