"""What commands do with a store: choose results, print, export and show them, audit and forget."""
