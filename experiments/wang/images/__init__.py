"""Wang's experiments on images. They need PyTorch, and read `settings["data"]`."""
