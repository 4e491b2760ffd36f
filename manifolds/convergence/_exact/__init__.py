"""The walk with unlimited samples, and how a finite sample disturbs it.

It is computed by quadrature, and shares no code with the estimators.
"""
