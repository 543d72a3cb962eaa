"""Readers for radiographs, articles and references, and the services that supply them. No torch."""
