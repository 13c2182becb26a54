"""The ways in: the command line, the Python functions, and environments for learners."""
