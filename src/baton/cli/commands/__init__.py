"""What only the command line does. Each module is one click command, named `command`."""
