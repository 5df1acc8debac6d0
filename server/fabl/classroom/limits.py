"""What a lab gives its classes. docs/live-class.md states these."""

MAX_ROOMS = 200
MAX_STUDENTS = 400
"""Browsers in one room at once, and also votes on one question."""
MAX_POLLS = 200
MAX_CELLS = 128 * 128
MAX_SCREEN_BYTES = 256 * 2**10
MAX_STUDENT_MESSAGE_BYTES = 2**10
# Each pair is how many a second, and how many at once.
VOTE_RATE = (2, 10)
NEW_ROOM_RATE = (1, 20)

KEPT_DAYS = 30
IDLE_SECONDS = 3600
"""After this long without its lecturer, a room with no votes may give its place to a new one."""
