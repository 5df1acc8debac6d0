"""Mazes and their rules, exact solutions, generators and file formats."""
