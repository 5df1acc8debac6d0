"""One module a group of commands. `fabl` adds the Typer `app` of each.

All of them load at every start, so each imports what is slow to load inside its commands.
"""
