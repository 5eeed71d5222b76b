"""Timings beside peers, and the coverage of the intervals. Not part of the tests."""
