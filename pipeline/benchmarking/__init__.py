"""Timing the solver.

A *variant* is a revision of the code with some engines, and becomes one run. A *case* is an
instance and an engine. In a *session*, the variants take turns at every case, once in each
*round*. Each has a fresh *timekeeper* process for the round, which runs its revision's own code.
"""
