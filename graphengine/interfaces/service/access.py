"""What a caller may do."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from graphengine.interfaces.service.refusals import RefusalError


@dataclass(frozen=True)
class Grant:
    """`spaces` of `None` means all of them. The default is what a server with no keys allows."""

    key_id: str | None = None
    spaces: Collection[str] | None = None
    write: bool = True
    metrics: bool = True

    def may_read(self, space: str) -> bool:
        return self.spaces is None or space in self.spaces

    def require_read(self, spaces: Iterable[str]) -> None:
        for space in spaces:
            if not self.may_read(space):
                fix = "Use a key that names it" if self.key_id else "Start the server with --also"
                raise forbidden(f"There is no access to the space {space!r}. {fix}.")

    def require_write(self, space: str) -> None:
        self.require_read([space])
        if not self.write:
            raise forbidden("This key can only read. Use one that was created with --write.")


def forbidden(message: str) -> RefusalError:
    return RefusalError(403, "forbidden", message)
