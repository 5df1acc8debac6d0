"""A live class: what the lecturer shows, what students are sent, and their votes. It does no I/O."""
