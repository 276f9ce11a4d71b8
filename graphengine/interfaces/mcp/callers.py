"""Which space a tool call works in. The client's settings choose it, never the model."""

from collections.abc import Collection, Sequence

from mcp.server.mcpserver import Context

from graphengine.errors import InputError
from graphengine.interfaces.service.access import Grant
from graphengine.interfaces.service.guard import grant_of
from graphengine.memory import Memory


class Callers:
    """Without a key, a caller has the server's own space, and may read those in `also`."""

    def __init__(self, memory: Memory, also: Collection[str]) -> None:
        self._memory = memory
        self._keyless = Grant(spaces={memory.space, *also})

    def resolve(self, call: Context) -> tuple[Grant, str]:
        request = call.request_context.request
        named = request.query_params.get("space") if request else None
        if request is None or (grant := grant_of(request)).key_id is None:
            if named not in (None, self._memory.space):
                raise InputError("Without --keys there is only --space. Take ?space= off the URL.")
            return self._keyless, self._memory.space
        if named is None and grant.spaces is not None and len(grant.spaces) == 1:
            [named] = grant.spaces
        if named is None and not grant.may_read(self._memory.space):
            raise InputError("Choose one of the key's spaces: end the server's URL in ?space=NAME.")
        return grant, self._memory.space if named is None else named

    def writer(self, call: Context) -> Memory:
        grant, space = self.resolve(call)
        grant.require_write(space)
        return self._memory.in_space(space)

    def reader(self, call: Context, wait: float, others: Sequence[str] = ()) -> Memory:
        """It waits for the whole queue: a client may have restarted the server since its `add`."""
        grant, space = self.resolve(call)
        grant.require_read([space, *others])
        for name in [space, *others] if wait else ():
            self._memory.in_space(name).flush(wait)
        return self._memory.in_space(space)
