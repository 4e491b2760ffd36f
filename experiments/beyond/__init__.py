"""What the papers do not state: sharp laws, bandwidths, other estimators, broken assumptions."""
