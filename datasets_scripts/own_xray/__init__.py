"""A hospital's own films and reports as a dataset."""
