"""The extractor itself: one call for an ordinary episode, and more only when that call fails."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from graphengine.errors import InputError
from graphengine.language.llm import prompt
from graphengine.language.llm.proposals import Span, to_statement
from graphengine.language.llm.replies import CutOffError, find_claims
from graphengine.language.protocols import Reading
from graphengine.model.base import digest
from graphengine.model.claims import Statement
from graphengine.model.ontology import Ontology

if TYPE_CHECKING:
    import httpx

PIECE_CHARS = 4_000
# How often a piece is halved when the reply to it is cut off.
HALVINGS = 3
KEPT_RESULTS = 256
BREAKS = (re.compile(r"\n\s*\n"), re.compile(r"[.!?]\s+|[\n。]"))


class LLMExtractor:
    """Reads episodes with a chat model behind any OpenAI-compatible endpoint.

    The model only proposes. A claim is kept if its quote, names and time are in the text, and the
    time grammar works out its dates. `options` are added to each request's body, where `None`
    removes a default.
    """

    def __init__(
        self,
        base_url: str,
        model: str,
        *,
        api_key: str | None = None,
        requests_per_minute: int = 120,
        concurrency: int = 4,
        timeout: float = 120,
        retries: int = 3,
        max_tokens: int = 2048,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        # Imported here so that `import graphengine` does not load httpx.
        from graphengine.language.llm.endpoint import Endpoint

        if not isinstance(model, str) or not model.strip():
            raise InputError("model must be the name that the endpoint knows the model by.")
        if min(requests_per_minute, concurrency, max_tokens) < 1 or timeout <= 0 or retries < 0:
            raise InputError(
                "requests_per_minute, concurrency, max_tokens and timeout must be above zero, "
                "and retries zero or more."
            )
        settings = {
            "model": model,
            "temperature": 0,
            "max_tokens": max_tokens,
            "response_format": {"type": "json_object"},
            **(options or {}),
        }
        self._endpoint = Endpoint(
            base_url,
            api_key,
            settings,
            requests_per_minute=requests_per_minute,
            timeout=timeout,
            retries=retries,
        )
        self._model = model
        self._concurrency = concurrency
        self._rejected = 0
        # The good results of a batch that failed, so that trying it again does not pay twice.
        self._kept: dict[str, list[Statement]] = {}

    def __repr__(self) -> str:
        return f"LLMExtractor({self._endpoint.address!r}, {self._model!r})"

    @property
    def name(self) -> str:
        return f"llm-{prompt.VERSION}:{self._model}"

    @property
    def usage(self) -> dict[str, int]:
        """Requests, tokens and rejected claims since this object was made."""
        return {**self._endpoint.usage, "rejected_claims": self._rejected}

    def extract(self, readings: Sequence[Reading], ontology: Ontology) -> list[list[Statement]]:
        """One list for each reading. Raises `ModelError` if any could not be read in full."""
        # A thread of its own, since the caller's may already be running an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, self._extract(readings, ontology)).result()

    async def _extract(
        self, readings: Sequence[Reading], ontology: Ontology
    ) -> list[list[Statement]]:
        slots = asyncio.Semaphore(self._concurrency)
        relations = digest(*ontology)
        keys = [digest(relations, reading) for reading in readings]
        failures: list[Exception] = []

        async def read(client: "httpx.AsyncClient", reading: Reading, key: str) -> None:
            async with slots:
                # After one failure the batch is lost, and more calls would likely fail too.
                if key not in self._kept and not failures:
                    try:
                        self._kept[key] = await self._read_episode(client, reading, ontology)
                    except Exception as error:
                        failures.append(error)

        async with self._endpoint.client() as client:
            await asyncio.gather(*map(read, [client] * len(keys), readings, keys))
        if failures:
            self._kept = dict(list(self._kept.items())[-KEPT_RESULTS:])
            raise failures[0]
        results = [self._kept[key] for key in keys]
        for key in keys:
            self._kept.pop(key, None)
        return results

    async def _read_episode(
        self, client: "httpx.AsyncClient", reading: Reading, ontology: Ontology
    ) -> list[Statement]:
        episode = reading.episode
        # No prompt can promise that an assistant's or a tool's words won't be put on the user.
        if episode.role not in ("user", "document"):
            return []
        statements = []
        for piece in _pieces(episode.text):
            statements += await self._read_piece(client, reading, piece, ontology, HALVINGS)
        return list(dict.fromkeys(statements))

    async def _read_piece(
        self,
        client: "httpx.AsyncClient",
        reading: Reading,
        piece: Span,
        ontology: Ontology,
        halvings: int,
    ) -> list[Statement]:
        try:
            return await self._ask(client, reading, piece, ontology)
        except CutOffError:
            middle = _break_near(reading.episode.text, piece, sum(piece) // 2, BREAKS[1])
        if middle is None or not halvings:
            raise self._endpoint.error("cut its reply off. Raise max_tokens.")
        statements = []
        for half in ((piece[0], middle), (middle, piece[1])):
            statements += await self._read_piece(client, reading, half, ontology, halvings - 1)
        return statements

    async def _ask(
        self, client: "httpx.AsyncClient", reading: Reading, piece: Span, ontology: Ontology
    ) -> list[Statement]:
        """Asks a second time if nothing in the first reply can be used."""
        messages = [
            {"role": "system", "content": prompt.instructions(ontology)},
            {"role": "user", "content": prompt.record(reading, *piece)},
        ]
        for _ in range(2):
            reply = await self._endpoint.complete(client, messages)
            if reply.cut_off:
                raise CutOffError
            claims = find_claims(reply.text)
            if claims is not None:
                checked = self._check(claims, reading, piece, ontology)
                if checked or not claims:
                    return [statement for statement in checked if statement]
            messages += [
                {"role": "assistant", "content": reply.text.encode(errors="replace").decode()},
                {"role": "user", "content": prompt.REMINDER},
            ]
        # The reply is not quoted: it may repeat the episode, and errors end up in logs.
        fault = (
            "no list of claims" if claims is None else "only claims that the text does not bear out"
        )
        raise self._endpoint.error(f"gave {fault}, twice. Use a more capable model.")

    def _check(
        self, claims: list[object], reading: Reading, piece: Span, ontology: Ontology
    ) -> list[Statement | None]:
        checked = []
        for claim in claims:
            try:
                checked.append(to_statement(claim, reading, piece, ontology))
            except ValueError:
                self._rejected += 1
        return checked


def _pieces(text: str) -> list[Span]:
    pieces = []
    start = 0
    while len(text) - start > PIECE_CHARS:
        limit = start + PIECE_CHARS
        window = (start + PIECE_CHARS // 2, limit)
        breaks = (_break_near(text, window, limit, pattern) for pattern in BREAKS)
        end = next(filter(None, breaks), limit)
        pieces.append((start, end))
        start = end
    return [*pieces, (start, len(text))] if text[start:].strip() else pieces


def _break_near(text: str, within: Span, aim: int, pattern: re.Pattern[str]) -> int | None:
    ends = [match.end() for match in pattern.finditer(text, *within) if match.end() < within[1]]
    return min(ends, key=lambda end: abs(end - aim), default=None)
