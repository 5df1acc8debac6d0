"""The web server: a thin adapter over `fabl.lab`."""
