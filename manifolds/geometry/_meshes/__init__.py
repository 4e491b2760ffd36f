"""Polyhedral surfaces: `files` gives `polygons`, whose `seams` are joined to make a `surface`.

Its `spectrum` is solved on an `intrinsic` triangulation, and its integrals by `quadrature`.
"""
