"""Turns what a transcript and a checkout show into clean, host-neutral observations."""
