"""What the next agent is told: selection under a budget, and wording."""
