"""Running searches in other processes, so that no instance can take the batch down with it."""
