"""Server processes on a free loopback port."""

import json
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import httpx

from graphengine.interfaces.service.keys import KeyFile

ROOT = Path(__file__).parents[2]
FAKE, REAL = ["-m", "tests.service.with_fakes"], ["-m", "graphengine"]
FEBRUARY = [
    {"text": "I live in Berlin.", "at": "2025-01-10"},
    {"text": "We moved to Lisbon last weekend.", "at": "2025-03-04"},
]
ANSWERS = {"Where did the user live in February 2025?": ["Berlin"], "Where do I live?": ["Lisbon"]}


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    folder: Path
    keys: KeyFile

    def key(self, *spaces, write=True, **options):
        """A new key's secret. With no spaces, it has them all."""
        return self.keys.create(spaces or None, write=write, **options)[1]

    def client(self, key=None, space=None):
        base = self.url if space is None else f"{self.url}/v1/spaces/{quote(space, safe='')}"
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # There is no TLS here, and loading certificates is slow.
        return httpx.Client(
            base_url=base, headers=headers, timeout=300, trust_env=False, verify=False
        )

    @property
    def log(self):
        return (self.folder / "log").read_text()


@contextmanager
def running(folder, *arguments, keys=True, program=FAKE, db=None):
    flags = ["--db", db or str(folder / "memory.db"), "--port", "0", "--json"]
    flags += ["--keys", str(folder / "keys")] if keys else []
    with open(folder / "log", "w") as log:
        command = [sys.executable, *program, *arguments, *flags]
        process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=log)
    with process:
        try:
            line = process.stdout.readline()
            assert line, (folder / "log").read_text()
            yield Server(json.loads(line)["url"], process, folder, KeyFile(folder / "keys"))
        finally:
            # The tests of stopping send SIGTERM themselves, and the rest need not wait for it.
            process.kill()
