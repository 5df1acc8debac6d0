"""What one server gives its visitors. docs/classroom.md states these."""

MAX_BODY_BYTES = 12 * 2**20
MAX_MESSAGE_BYTES = 8 * 2**20
MAX_CONNECTIONS = 200
# A browser holds up to seven connections. This is the most that every macOS grants.
OPEN_FILES = 10_240
CLASS_WORKERS = 2
MAX_WAITING_COMMANDS = 256
MAX_WAITING_BYTES = 2 * MAX_MESSAGE_BYTES
MESSAGES_A_SECOND = 400
BYTES_A_SECOND = 2 * 2**20
FRAMES_IN_FLIGHT = 2
