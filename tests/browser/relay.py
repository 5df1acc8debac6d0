"""A loopback TCP relay that can be cut. To a page, that is a server that has gone down."""

import contextlib
import socket
import threading

LOOPBACK = "127.0.0.1"


class Relay:
    """It holds its own port throughout, so the page's address outlasts a restart of the server."""

    def __init__(self, server_port):
        self._server_port = server_port
        self._lock = threading.Lock()
        self._ends = set()
        self._listener = socket.create_server((LOOPBACK, 0), backlog=128)
        self._address = self._listener.getsockname()
        self._closed = False
        self.url = f"http://{LOOPBACK}:{self._address[1]}/"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        with self._lock:
            self._server_port = None
            for end in self._ends:
                _hang_up(end)

    def mend(self, server_port):
        self._server_port = server_port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._closed = True
        socket.create_connection(self._address).close()  # wakes the thread that accepts

    def _accept(self):
        with self._listener:
            while not self._closed:
                threading.Thread(target=self._carry, args=(self._listener.accept()[0],), daemon=True).start()

    def _carry(self, near):
        with near, socket.socket() as far, contextlib.suppress(OSError):
            with self._lock:
                if self._server_port is None:
                    return
                far.connect((LOOPBACK, self._server_port))
                self._ends |= {near, far}
            replies = threading.Thread(target=_copy, args=(far, near), daemon=True)
            replies.start()
            _copy(near, far)
            replies.join()
            with self._lock:
                self._ends -= {near, far}


def _copy(source, sink):
    with contextlib.suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 16):
            sink.sendall(data)
    _hang_up(sink)


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
