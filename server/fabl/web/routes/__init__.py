"""One module a group of routes. The app includes the `router` of each."""
