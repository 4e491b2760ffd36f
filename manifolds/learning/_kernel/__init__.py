"""From checked views to the weights W. `interface` says what any kernel must offer."""
