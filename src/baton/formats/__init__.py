"""Handoffs as text. Hooks import `formats.markdown`, so nothing else is loaded until it is asked for."""
