"""Rules as data, and what can be worked out from them, all in plain Python.

A state is a row of *cells*, and each `Rule` is one move in one place. `playing` plays the rules,
and `solver.kernels.cells` runs the same list compiled.
"""
