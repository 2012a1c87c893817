"""What can be asked of Baton: one table that hooks, slash commands and the command line all use."""
