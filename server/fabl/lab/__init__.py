"""What a page works with: sessions, commands, links and saved runs. It does no I/O."""
