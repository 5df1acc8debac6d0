"""A real `fabl serve` in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import tempfile

WINDOWS = os.name == "nt"
# Ways to stop a server. On Windows, SIGTERM is the one that cannot be caught.
INTERRUPT, KILL = (signal.CTRL_BREAK_EVENT, signal.SIGTERM) if WINDOWS else (signal.SIGINT, signal.SIGKILL)


class Server:
    def __init__(self, *arguments, port=0, command=(sys.executable, "-m", "fabl"), env=None, engine=False, **popen):
        """It keeps its library in a folder of its own, unless `env` names one.

        It offers the browser's engine only if `engine` is true, and one has been built.
        """
        self._library = tempfile.TemporaryDirectory(prefix="fabl-library-")
        env = {"FABL_LIBRARY": self._library.name, **(os.environ if env is None else env)}
        if not engine:
            env["FABL_SITE_CACHE"] = self._library.name
        ports = () if port is None else ("--port", str(port))
        self.process = subprocess.Popen(
            [*command, "serve", "--no-browser", *ports, *map(str, arguments)],
            stdout=subprocess.PIPE,
            encoding="utf-8",
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if WINDOWS else 0,
            env=env,
            **popen,
        )
        self.greeting = self.process.stdout.readline()
        found = re.search(r"http://\S+:(\d+)/", self.greeting)
        assert found, f"The server did not start: {self.greeting!r}"
        self.url, self.port = found[0], int(found[1])

    def address(self, page):
        """`page` may have a fragment, as in "othello#race"."""
        return self.url + page

    def socket_url(self, path="ws/race"):
        return self.url.replace("http", "ws", 1) + path

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()
            self.process.stdout.close()
            self._library.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
