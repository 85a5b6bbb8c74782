"""Pictures of results, and the self-contained pages that show them."""
