"""What the Othello page asks for: a run to watch, a race of methods, and an agent to play."""
