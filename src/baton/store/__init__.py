"""The SQLite store: the authority on every task, and the archive of what was observed."""
