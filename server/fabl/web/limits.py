"""What one server gives its visitors. docs/classroom.md states these."""

MAX_BODY_BYTES = 12 * 2**20
MAX_MESSAGE_BYTES = 8 * 2**20
MAX_CONNECTIONS = 200
MAX_ROOM_PAGES = 1000
# A browser holds up to seven connections. This is the most that every macOS grants.
OPEN_FILES = 10_240
CLASS_WORKERS = 2
MAX_WAITING_COMMANDS = 256
MAX_WAITING_BYTES = 2 * MAX_MESSAGE_BYTES
MESSAGES_A_SECOND = 400
BYTES_A_SECOND = 2 * 2**20
FRAMES_IN_FLIGHT = 2
# All that is read from a socket at once is inflated at once, and may grow a thousandfold. This keeps one read small.
RECEIVE_BUFFER_BYTES = 32 * 2**10
# uvicorn pings each page, and closes a socket whose page does not answer.
PING_SECONDS, PING_ANSWER_SECONDS = 15, 20
