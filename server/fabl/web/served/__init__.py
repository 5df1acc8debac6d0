"""The files that pages load: scripts, styles, and the browser's engine."""
