"""The objective and citation datasets of the thesis's chapter 4."""
