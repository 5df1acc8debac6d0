"""Many trials at once. A plan goes in and a report comes out, for the page, the terminal and the exports alike."""
