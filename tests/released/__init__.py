"""What the release did, replayed. Later code may add to it, but not change or remove any of it.

Only public routes are used, so these tests hold however the private modules move.
"""
