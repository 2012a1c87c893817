"""Following sessions and keeping their tasks: the steps that hooks and verbs share."""
