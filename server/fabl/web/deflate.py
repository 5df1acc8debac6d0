"""Compresses a socket's messages. A frame's JSON is much like the last one's, so little of it has to be sent."""

from collections.abc import Sequence

from websockets.exceptions import PayloadTooBig
from websockets.extensions import Extension, ServerExtensionFactory
from websockets.extensions.permessage_deflate import ServerPerMessageDeflateFactory
from websockets.frames import Frame
from websockets.typing import ExtensionParameter

from fabl.runtime.rates import Throttle
from fabl.web import limits

# The window must reach back to the last frame, which uvicorn's 4 kB does not. This takes about 100 kB a page.
_STANDARD = ServerPerMessageDeflateFactory(
    server_max_window_bits=14, client_max_window_bits=12, compress_settings={"level": 4, "memLevel": 5}
)
# It runs on the event loop, where a larger message would hold up every other page.
_MOST_BYTES = 2**18


class Deflate(ServerExtensionFactory):
    name = _STANDARD.name

    def process_request_params(
        self, params: Sequence[ExtensionParameter], accepted_extensions: Sequence[Extension]
    ) -> tuple[list[ExtensionParameter], Extension]:
        answer, extension = _STANDARD.process_request_params(params, accepted_extensions)
        return answer, _Bounded(extension)


class _Bounded(Extension):
    name = _STANDARD.name

    def __init__(self, standard: Extension) -> None:
        self._standard = standard
        # One read from the network may inflate a thousandfold, before the stream has any chance to slow it down.
        self._inflated = Throttle(limits.BYTES_A_SECOND, 2 * limits.MAX_WAITING_BYTES)

    def encode(self, frame: Frame) -> Frame:
        return frame if len(frame.data) > _MOST_BYTES else self._standard.encode(frame)

    def decode(self, frame: Frame, *, max_size: int | None = None) -> Frame:
        frame = self._standard.decode(frame, max_size=max_size)
        if self._inflated.delay_for(len(frame.data)):
            raise PayloadTooBig(None, 2 * limits.MAX_WAITING_BYTES)
        return frame
