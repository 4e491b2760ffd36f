"""The truth: samplers and spectra. Nothing here knows of an estimator."""
