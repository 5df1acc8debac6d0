"""Asks a lab's routes through a page's own transport, whichever end that has."""

import base64
import json

from fabl.data import STATIC
from fabl.site.engine import _archive

_WIRE = "static/js/shared/transport/wire.js"
_SERVER_END = """async () => { window.end = (await import("./static/js/shared/transport/end.js")).end; }"""
_WORKER_END = """async (bytes) => {
  const { workerEnd } = await import("./static/js/shared/transport/worker-end.js");
  const { Engine } = await import("./static/js/shared/transport/engine.js");
  const { engine } = JSON.parse(document.getElementById("page-data").textContent);
  const added = { address: URL.createObjectURL(new Blob([Uint8Array.from(bytes)])), size: bytes.length };
  window.end = workerEnd(() => new Engine({ ...engine, archives: [...engine.archives, added] }));
}"""
_ASK = """([address, body]) => {
  const options = { method: "POST", body, headers: { "Content-Type": "application/json" } };
  window.reply = end.fetch(address, options, false).then(async (response) => {
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([await response.arrayBuffer()]));
    await new Promise((done) => (reader.onload = done));
    return [response.status, reader.result.split(",")[1] ?? ""];
  });
}"""
_TALK = """async ([address, commands]) => {
  const unpacker = new Unpacker();
  const socket = end.openSocket(address);
  await new Promise((open) => (socket.onopen = open));
  let frame;
  for (const [index, command] of commands.entries()) {
    socket.send(JSON.stringify({ ...command, id: index + 1 }));
    await new Promise((answered, failed) => {
      socket.onclose = ({ reason }) => failed(new Error(reason));
      socket.onmessage = ({ data }) => {
        if (typeof data === "string") return data.includes("malformed") && failed(new Error(data));
        if (!(frame = unpacker.unpack(data))) return;
        socket.send("ack");
        if (frame.answered > index) answered();
      };
    });
  }
  socket.close();
  return JSON.stringify(frame, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value));
}"""


class End:
    def __init__(self, page):
        """It is given the Lessons page, which starts no engine and no run of its own. But that page lacks wire.js."""
        self.page = page
        page.route(f"**/{_WIRE}", lambda route: route.fulfill(path=STATIC.parent / _WIRE), times=1)
        page.evaluate("async (wire) => { window.Unpacker = (await import(`./${wire}`)).Unpacker; }", _WIRE)

    @classmethod
    def of_server(cls, page, server):
        page.goto(f"{server.url}lessons")
        page.evaluate(_SERVER_END)
        return cls(page)

    @classmethod
    def of_site(cls, page, site, added):
        """The site's own worker and archives. One more archive has the `added` files of the package, such as routes."""
        page.goto(f"{site.url}lessons.html")
        page.evaluate(_WORKER_END, list(_archive({f"lab/fabl/{path}": code for path, code in added.items()})))
        return cls(page)

    def ask(self, address, body=None):
        """Returns at once, so that the other end can work meanwhile."""
        self.page.evaluate(_ASK, [address, body if isinstance(body, str) else json.dumps(body)])

    def reply(self):
        status, encoded = self.page.evaluate("reply")
        content = base64.b64decode(encoded)
        assert status == 200, content
        return content

    def post(self, address, body=None):
        self.ask(address, body)
        return self.reply()

    def last_frame(self, address, *commands):
        return json.loads(self.page.evaluate(_TALK, [address, commands]))
