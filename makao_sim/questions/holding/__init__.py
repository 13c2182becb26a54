"""The parts of `hold`'s answer."""
