"""One run of `solve` or `explore`: read the files, and do whatever is open. See `batch`."""
