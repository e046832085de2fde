"""Levels, their files, the table of outcomes that they compile to, and one game in progress."""
