"""Files and frames to cells, and cells to numbers. Nothing here knows what a report is about.

Each format has a `TableReader`, which hands over the named columns in batches.
"""
