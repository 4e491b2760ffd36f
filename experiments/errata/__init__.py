"""Three kinds of note on the papers, kept apart, one note a file.

A misprint is a statement that a paper prints, and that is false under its own hypotheses. A
difference of protocol lies between a paper's text and its author's code. A note on scope says what
holds where a hypothesis does not, and accuses the papers of nothing.
"""
