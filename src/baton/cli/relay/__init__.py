"""Runs hosts headless, in turn, on one task."""
