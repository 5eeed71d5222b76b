"""Batches, large files and Spark to curves. A curve is only counts by score, and counts add up."""
