"""What several results share: cases, hypotheses, schedules, predictions and trials."""
