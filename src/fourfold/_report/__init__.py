"""The front door: options, tasks, `evaluate`, the `Report` that it returns, and the gate."""
