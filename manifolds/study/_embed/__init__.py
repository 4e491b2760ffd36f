"""`manifold-lab embed`: a `table` from `csv_files` or `array_files`, its `fitting` and `page`."""
