"""One module for each format. They lay finished results out, and compute nothing."""
