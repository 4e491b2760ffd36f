"""From stored rows to verdicts, figures, tables and pages."""
