"""The two file names that the commands read and write unless told otherwise."""

INSTANCE_FILE = "initial_state.txt"
SOLUTION_FILE = "solution.txt"
