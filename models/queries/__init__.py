"""Everything that is asked of a store or written to it. Each function takes a connection."""
