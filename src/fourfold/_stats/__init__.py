"""The mathematics: pure functions on counts, one topic a module. Nothing here checks its input."""
