"""This package measures speed and memory. Run it with `make bench` on an idle machine."""
