"""One file for each result, in its paper's folder; the scripts that run them; and the command."""
