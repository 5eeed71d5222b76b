"""From a dataset to each score's or each class's results, which every topic then builds on."""
