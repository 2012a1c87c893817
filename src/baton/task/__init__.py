"""A task's items, revisions and ownership: rules with no input or output."""
