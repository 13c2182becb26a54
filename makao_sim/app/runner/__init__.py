"""Carrying out a task, for a command and for a Python function alike."""
