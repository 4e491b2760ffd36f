"""What is particular to the two papers."""
