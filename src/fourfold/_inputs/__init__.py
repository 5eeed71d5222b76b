"""Anything array-like to checked arrays, once."""
