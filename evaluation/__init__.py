"""A model or its predictions against a dataset, beside controls."""
