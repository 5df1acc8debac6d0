"""What one server gives its visitors. docs/classroom.md states these."""

MAX_BODY_BYTES = 12 * 2**20
MAX_MESSAGE_BYTES = 8 * 2**20
MAX_CONNECTIONS = 200
MAX_WAITING_COMMANDS = 256
FRAMES_IN_FLIGHT = 2
