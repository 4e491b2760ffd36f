"""From a request to finished trials: on this machine or a cluster, and resumed after a stop."""
