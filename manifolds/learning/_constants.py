"""The sizes and thresholds that several parts of the estimators share, each with its reason."""

PROBES = 128
"""Rows on which a whole is judged. The median of so many is good to a ninth of their spread."""

SUBSAMPLE = 2000
"""Rows that stand for all where pairs of them are compared, which then takes a blink."""

BLOCK = 512
"""Rows that one step takes: enough to pay for the call, and few enough to stay in the cache."""

NEIGHBOURS = 15
"""Points that count as near to one. It is the default of scanpy and of UMAP."""

FALL = 3
"""Of the log weight, out to the last neighbour, which leaves that one a twentieth."""

SPARE = 3
"""Modes that an iteration finds beyond those wanted, since the gap to them sets its pace."""

SINGLE_ROUNDING = 1e-6
"""What single precision, in which data is often stored, leaves of a relative difference of 0."""

DOUBLE_ROUNDING = 1e-12
"""The same for a long sum in double precision."""

NOTHING = 1e-100
"""A relative weight that counts as none, since the product of a few such would underflow."""
