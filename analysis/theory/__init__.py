"""What is predicted: settings, schedules, ceilings and exact operators. It imports no estimator."""
