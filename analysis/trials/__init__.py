"""What is measured. A trial draws a sample, fits to it and returns rows of scalars."""
