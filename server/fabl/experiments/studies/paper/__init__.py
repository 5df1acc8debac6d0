"""The FABL paper's experiment, repeated by its own method."""
