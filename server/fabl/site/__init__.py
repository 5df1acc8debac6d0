"""`fabl site`: the lab as a folder for any static host. `browser/` is the part that runs in a visitor's browser."""
