"""What the trials on images need: data sets, encoders and classifiers."""
