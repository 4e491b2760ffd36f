"""What the papers do not state: sharp laws, the bandwidth, large samples and broken assumptions."""
