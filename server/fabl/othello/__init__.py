"""Othello: the rules, self-play with and without BackTrack, and opponents to score against."""
