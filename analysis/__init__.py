"""What is particular to the two papers. It serves the command, and is no public interface."""
