"""Plugins to read and to copy. Each is one file."""
