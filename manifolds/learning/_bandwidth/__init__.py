"""The automatic bandwidth: a `rule` that reads a `ladder` of rough fits to a `pilot`."""
