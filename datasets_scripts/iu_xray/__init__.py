"""The Indiana University chest X-ray collection as a `datasets` builder."""
