"""A way to the test server that a test can break, without stopping the server for the others."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

# A Bolt COMMIT message, as one chunk.
_COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Relay:
    """With `lose_next_commit_reply` set, a commit succeeds but its client never hears so."""

    def __init__(self, url):
        target = urlsplit(url)
        self._target = (target.hostname, target.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._is_up = True
        self.lose_next_commit_reply = False
        credentials = target.netloc.rpartition("@")[0]
        self.url = f"bolt://{credentials}@127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._is_up = False
        while self._sockets:
            _hang_up(self._sockets.pop())

    def mend(self):
        self._is_up = True

    def close(self):
        self.cut()
        _hang_up(self._listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                if not self._is_up:
                    _hang_up(client)
                    continue
                server = socket.create_connection(self._target)
                self._sockets += [client, server]
                is_muted = threading.Event()
                for ends in ((client, server), (server, client)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass, args=(*ends, is_muted), daemon=True).start()

    def _pass(self, source, sink, is_muted):
        with suppress(OSError):
            while (data := source.recv(1 << 16)) and not is_muted.is_set():
                if self.lose_next_commit_reply and data == _COMMIT:
                    self.lose_next_commit_reply = False
                    is_muted.set()
                sink.sendall(data)
        _hang_up(source)
        _hang_up(sink)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
