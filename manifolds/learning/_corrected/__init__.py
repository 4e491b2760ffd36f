"""Our best estimate of a manifold, which a fit gives in place of the papers' if `debias` is on.

The papers' walk stands in for the Laplacian only where a sample has many neighbours on all sides.
Here each point gets a cell of the manifold instead, and heat flows through the faces between cells:

    cloud → survey → tangents → cells → estimate → intervals

A cell's volume makes up for any density, and it ends where the sample ends. Data that shows no
manifold of few dimensions gets a walk to its nearest neighbours.
"""
