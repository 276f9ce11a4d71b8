"""Calls to a chat-completions endpoint: rate limits, retries and token counts."""

import asyncio
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx
from asyncio_throttle.throttler import Throttler

from graphengine.errors import InputError, ModelError

MINUTE = 60
FIRST_BACKOFF = 0.5
# A longer Retry-After fails the episode for now, so that the worker is free for other work.
LONGEST_WAIT = 60.0
RETRIED = frozenset([408, 409, 425, 429, 500, 502, 503, 504, 529])
HINTS = {401: "Check api_key.", 403: "Check api_key.", 404: "Check base_url and model."}
COUNTS = ("requests", "prompt_tokens", "completion_tokens")


class Reply(NamedTuple):
    text: str
    cut_off: bool


class Endpoint:
    """One model at one address. Its rate limit and any pause are shared by all calls."""

    def __init__(
        self,
        base_url: str,
        api_key: str | None,
        settings: Mapping[str, Any],
        *,
        requests_per_minute: int,
        timeout: float,
        retries: int,
    ) -> None:
        self._url = _completions_url(base_url)
        self._key = (api_key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("api_key holds characters that no key has. Copy it again.")
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self._throttler = Throttler(requests_per_minute, period=MINUTE, retry_interval=0.05)
        self._timeout = timeout
        self._retries = retries
        self._paused_until = 0.0
        self.address = str(self._url.copy_with(userinfo=b"", query=None))
        self.usage = dict.fromkeys(COUNTS, 0)

    def client(self) -> httpx.AsyncClient:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        return httpx.AsyncClient(headers=headers, timeout=None)

    async def complete(self, client: httpx.AsyncClient, messages: list[dict[str, str]]) -> Reply:
        failures = 0
        while True:
            sent = dict(self._settings)
            outcome = await self._post(client, {**sent, "messages": messages})
            if isinstance(outcome, str):
                cause = outcome
            elif outcome.is_success:
                if reply := self._read(outcome):
                    return reply
                cause = f"sent no chat completion: {self.excerpt(outcome.text)}. Check base_url."
            elif self._drop_refused_setting(outcome, sent):
                continue
            else:
                status = outcome.status_code
                cause = f"answered {status}: {self.excerpt(outcome.text)}. {HINTS.get(status, '')}"
                if status not in RETRIED:
                    raise self.error(cause)
                self._paused_until = max(
                    self._paused_until, time.monotonic() + _asked_wait(outcome)
                )
            if failures == self._retries:
                raise self.error(cause)
            await asyncio.sleep(min(FIRST_BACKOFF * 2**failures, LONGEST_WAIT))
            failures += 1

    def error(self, cause: str) -> ModelError:
        return ModelError(f"The LLM at {self.address} {cause}".strip())

    def excerpt(self, text: str) -> str:
        """The start of what a server said. Servers echo credentials, so those are struck out."""
        for secret in (self._key, self._url.password, self._url.query.decode()):
            text = text.replace(secret, "***") if secret else text
        return repr(text[:200])

    async def _post(self, client: httpx.AsyncClient, body: dict[str, Any]) -> httpx.Response | str:
        """The response, or why none came. httpx's errors hold the key, so none gets out."""
        await self._throttler.acquire()  # type: ignore[no-untyped-call]
        while (wait := self._paused_until - time.monotonic()) > 0:
            if wait > LONGEST_WAIT:
                raise self.error(f"asked for a pause, with {wait:.0f} s to go. Try again then.")
            await asyncio.sleep(wait)
        self.usage["requests"] += 1
        try:
            async with asyncio.timeout(self._timeout):
                return await client.post(self._url, json=body)
        except TimeoutError:
            return f"did not answer in {self._timeout:g} s. Raise timeout, or use a faster model."
        except httpx.HTTPError as error:
            return f"could not be reached ({type(error).__name__}). Check that it is running."

    def _read(self, response: httpx.Response) -> Reply | None:
        try:
            body = response.json()
            for name in COUNTS[1:]:
                self.usage[name] += int((body.get("usage") or {}).get(name) or 0)
            choice = body["choices"][0]
            content = choice["message"].get("content") or ""
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            return Reply(str(content), cut_off=choice.get("finish_reason") == "length")
        except (ValueError, LookupError, TypeError, AttributeError):
            return None

    def _drop_refused_setting(self, response: httpx.Response, sent: Mapping[str, Any]) -> bool:
        """Servers differ in what they take. Leave out, from now on, a setting that one names."""
        if response.status_code not in (400, 422):
            return False
        if "max_tokens" in sent and "max_completion_tokens" in response.text:
            self._settings.pop("max_tokens", None)
            self._settings["max_completion_tokens"] = sent["max_tokens"]
            return True
        for name in ("response_format", "temperature"):
            if name in sent and name in response.text:
                self._settings.pop(name, None)
                return True
        return False


def _completions_url(base_url: str) -> httpx.URL:
    try:
        url = httpx.URL(base_url)
    except (httpx.InvalidURL, TypeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise InputError("base_url must be a web address, such as 'http://localhost:11434/v1'.")
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return url.copy_with(path=f"{path}/chat/completions")


def _asked_wait(response: httpx.Response) -> float:
    """Retry-After in seconds. It may be given as a number or as a date."""
    header = response.headers.get("Retry-After", "")
    try:
        if header.replace(".", "", 1).isdecimal():
            return float(header)
        return parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0
