"""Who may call a server, how much they may send, and where it may listen."""

from dataclasses import dataclass
from ipaddress import ip_address

from graphengine.errors import InputError
from graphengine.interfaces.service.keys import KeyFile


@dataclass(frozen=True)
class Policy:
    """`rate_limit` is requests a minute for each key, and `max_queue` episodes for each space."""

    keys: KeyFile | None
    max_body: int
    max_queue: int
    rate_limit: int

    def check_address(self, host: str) -> None:
        if self.keys is None and not is_loopback(host):
            raise InputError(
                f"Without keys, anyone who can reach {host!r} could read and erase every space. "
                "Make one with `graphengine keys create` and pass --keys, or leave --host out."
            )


def is_loopback(host: str) -> bool:
    """Other names are never looked up: what they point to can change."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
