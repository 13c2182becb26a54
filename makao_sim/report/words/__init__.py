"""Figures, positions and games in sentences."""
