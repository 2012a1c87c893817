"""Baton carries a coding task across compactions, sessions, models and tools."""

__version__ = "0.1.0"
