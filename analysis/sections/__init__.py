"""What is claimed and drawn: each function joins a sweep of trials to its predictions."""
