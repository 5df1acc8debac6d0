"""A recipe run to a moment, and how its learners are judged."""
