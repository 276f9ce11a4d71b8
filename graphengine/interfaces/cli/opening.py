"""Open the memory that a command's flags name."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from graphengine.errors import InputError, NotFoundError, WaitTimeoutError
from graphengine.interfaces.cli.output import counted, say
from graphengine.language.protocols import Extractor
from graphengine.memory import Memory


def is_missing(location: str) -> bool:
    """Whether it is a path, not a URL, and nothing is there."""
    return "://" not in location and not os.path.exists(os.path.expanduser(location))


def open_memory(
    args: Namespace, *, create: bool = False, worker: bool | Literal["all"] = False
) -> Memory:
    """Without `create`, a missing file is an error: it is most often a mistyped path."""
    if not create and is_missing(args.db):
        raise NotFoundError(
            f"There is no database at {args.db}. Name yours with --db or GRAPHENGINE_DB, "
            "or start one with `graphengine add`."
        )
    return Memory(
        args.db,
        space=args.space,
        timezone=args.timezone,
        relations=args.relations or (),
        embedder=getattr(args, "embedder", None),
        extractor=_extractor(args),
        worker=worker,
    )


@contextmanager
def open_to_read(args: Namespace) -> Iterator[Memory]:
    """A memory that starts no worker, with a warning if the space is unknown or behind."""
    with open_memory(args) as memory:
        yield memory
        if memory.space not in memory.spaces():
            say(f"The space {memory.space!r} holds nothing. `graphengine spaces` lists the others.")
        try:
            memory.flush(timeout=0)
        except WaitTimeoutError:
            queued = counted(memory.status().pending, "queued episode")
            say(f"This leaves out the facts of {queued}. `graphengine flush` reads the queue.")


def _extractor(args: Namespace) -> Extractor | None:
    url, model = getattr(args, "llm_url", None), getattr(args, "llm_model", None)
    if not url and not model:
        return None
    if not url or not model:
        raise InputError("The LLM extractor needs both --llm-url and --llm-model.")
    from graphengine.language.llm import LLMExtractor

    return LLMExtractor(url, model, api_key=os.environ.get("GRAPHENGINE_LLM_API_KEY") or None)
