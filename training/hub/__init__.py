"""Models, datasets, metrics and the demo as Hub repositories."""
