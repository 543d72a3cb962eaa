"""Importing this registers every biodraft model with the `Auto` classes of transformers."""
