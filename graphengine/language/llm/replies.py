"""Find the list of claims in a reply, whatever the model has wrapped it in."""

import json
import re

OPENING = re.compile(r'\{\s*"|\[\s*[{\]]')
THOUGHT_TAGS = ("think", "thinking", "reasoning")


class CutOffError(Exception):
    """The reply stops inside its thoughts or its JSON."""


def find_claims(reply: str) -> list[object] | None:
    """The last list of claims, since a model may echo the schema or the example first."""
    text = _without_thoughts(reply)
    decoder = json.JSONDecoder(strict=False)
    found = None
    at = 0
    while opening := OPENING.search(text, at):
        try:
            value, at = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            if error.pos >= len(text.rstrip("` \n")) or error.msg.startswith("Unterminated"):
                raise CutOffError from None
            if '"quote"' in text[opening.start() : error.pos]:
                # What follows the fault would be only some of the claims.
                return None
            at = max(error.pos, opening.end())
        except (RecursionError, ValueError):
            return None
        else:
            claims = _claims_in(value, is_whole=not text[: opening.start()].strip("`json \n"))
            found = found if claims is None else claims
    return found


def _without_thoughts(reply: str) -> str:
    text = reply.lstrip()
    for tag in THOUGHT_TAGS:
        # Some chat templates open the tag themselves, so only its end is in the reply.
        _, closed, answer = text.partition(f"</{tag}>")
        if closed and not text.startswith(("{", "[", "```")):
            return answer
        if text.startswith(f"<{tag}>"):
            raise CutOffError
    return text


def _claims_in(value: object, *, is_whole: bool) -> list[object] | None:
    if isinstance(value, list):
        return value if value or is_whole else None
    if not isinstance(value, dict):
        return None
    if isinstance(value.get("quote"), str) and is_whole:
        return [value]
    # Small models put their answer inside a copy of a schema.
    holder = value.get("properties", value)
    claims = holder.get("claims") if isinstance(holder, dict) else None
    return claims if isinstance(claims, list) else None
