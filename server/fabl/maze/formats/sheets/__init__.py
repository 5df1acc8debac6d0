"""Mazes in tables: CSV and its kin, and workbooks."""
