"""What only a real process shows: signals, pipes, and what it imports."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version

# Its extractor says when it has begun a batch, and ends it when a line arrives.
PAUSING = """
import sys
from graphengine import Memory
from graphengine.interfaces.cli import main, opening
from tests.fakes import HashEmbedder, RuleExtractor

class Pausing(RuleExtractor):
    def extract(self, *arguments):
        print("reading", flush=True)
        sys.stdin.readline()
        return super().extract(*arguments)

class Announcing(Memory):
    def close(self):
        print("closing", flush=True)
        super().close()

stages = {"extractor": Pausing(), "embedder": HashEmbedder()}
opening.Memory = lambda db, **options: Announcing(db, **options | stages)
sys.exit(main())
"""


def python(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, *arguments], text=True, **pipes | options)


def signal_during_a_batch(command, number):
    # A test run in the background would otherwise hand down "ignore Ctrl-C".
    hear = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with python("-c", hear + PAUSING, command) as process:
        assert process.stdout.readline() == "reading\n"
        process.send_signal(number)
        assert "closing\n" in process.stdout
        _, err = process.communicate("\n")
    return process.returncode, err


def test_sigterm_lets_the_worker_finish_its_batch(cli):
    cli.text("add", "holds Ilka lives_in Ravenna", "--no-wait")
    status, err = signal_during_a_batch("worker", signal.SIGTERM)
    assert status == 0 and "Traceback" not in err
    assert cli.objects("facts") == ["Ravenna"]


def test_ctrl_c_is_quiet(cli):
    cli.text("add", "holds Ilka lives_in Ravenna", "--no-wait")
    assert signal_during_a_batch("flush", signal.SIGINT) == (130, "")


def test_a_closed_pipe_is_quiet(moved):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    with python("-m", "graphengine", "timeline", stdout=writing_end) as process:
        os.close(writing_end)
        assert (process.communicate()[1], process.returncode) == ("", 141)


def test_facts_imports_nothing_heavy(moved):
    with python("-X", "importtime", "-m", "graphengine", "facts") as process:
        out, err = process.communicate()
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "Trieste" in out and "pydantic" in imported
    heavy = "asyncio dateparser fastapi httpx mcp neo4j numpy onnxruntime rich spacy torch"
    assert not imported & set(heavy.split())


def test_version_and_help(real_cli):
    assert real_cli.text("--version") == f"graphengine {version('graphengine')}\n"
    assert real_cli.text() == real_cli.text("--help")
