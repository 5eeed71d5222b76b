"""Columns and options to the plain results that a report shows."""
