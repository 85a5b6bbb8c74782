"""`pipeline solve`: read every file into the store, then solve whatever is open."""
