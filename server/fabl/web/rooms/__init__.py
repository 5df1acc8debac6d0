"""Live classes on a server: the file that its workers share, and the rooms' sockets."""
