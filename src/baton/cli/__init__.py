"""The `baton` command, and what only it does. The one folder that may use third-party packages."""
