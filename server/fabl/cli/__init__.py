"""The command line: a thin adapter over `fabl.lab`."""
