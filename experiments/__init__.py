"""One script per question, and the command."""
