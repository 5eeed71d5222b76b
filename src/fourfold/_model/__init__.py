"""The small objects that users hold. They check arguments and leave the mathematics to `_stats`."""
