"""Search in plain Python, one algorithm a file. `solver.kernels` has their compiled twins.

Each takes a puzzle, a start and a meter, and returns the first shortest path, or None when there
is no path.
"""
