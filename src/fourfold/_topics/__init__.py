"""One module for each topic of a report: its results, figures, JSON, notes, methods and blocks."""
