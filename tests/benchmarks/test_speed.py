"""The speed benchmark runs, at a tiny scale. No time is asserted."""

import subprocess
import sys
from pathlib import Path

from benchmarks.speed.report import EMBEDDED, NEO4J, Figure, tables
from benchmarks.speed.timing import Side, in_turn

ROOT = Path(__file__).parents[2]


def test_the_command_prints_each_target_beside_its_baseline(tmp_path):
    command = [sys.executable, "-m", "benchmarks.speed", "--scale", "0.001", "--samples", "1"]
    # The rows left out load large models in processes of their own, which takes minutes.
    command += ["--rows", "add", "search", "as-of", "facts", "timeline", "recall"]
    done = subprocess.run(
        [*command, "--keep", tmp_path], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    heading, targets, further = done.stdout.strip().split("\n\n")
    rows = [line.strip("| ").split(" | ") for line in targets.splitlines()[2:]]
    assert "generated turns" in heading
    assert len(rows) == 6
    assert all(ours and baseline and "×" in ratio for _, ours, baseline, ratio in rows)
    assert "found with no time filter | 100.0% |" in further
    assert list(tmp_path.glob("repeats-100-*.db"))


def test_sides_take_turns_to_be_first_and_only_their_calls_are_timed():
    log = []
    ours = Side(lambda item: log.extend([f"a{item}"] * 2), before=lambda item: log.append("-"))
    theirs = Side(lambda item: log.append(f"b{item}"))
    assert in_turn(lambda: len(log), [0, 1, 2], ours, theirs, warm_up=1) == [[2, 2], [1, 1]]
    assert log[:8] == ["-", "a0", "a0", "b0", "b1", "-", "a1", "a1"]


def test_a_miss_stands_out_and_p95_needs_enough_samples():
    text = tables(
        {
            EMBEDDED: [Figure("One", [0.002] * 20, [0.004], 1), Figure("Two", [2e6], unit="bytes")],
            NEO4J: [Figure("One", [16.0], [4.0], 3)],
        }
    )
    row = "| One | 2.00 ms (2.00 ms) | 4.00 ms | 0.50× ≤ 1× | 16.0 s | 4.00 s | **4.00× > 3×** |"
    assert row in text
    assert text.endswith("| Two | 2.00 MB |  |  |  |  |  |")
