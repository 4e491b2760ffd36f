"""What is predicted, and how closely. It imports no estimator."""
