"""Two measures of the vocabulary: its speed, and whether its tests notice a wrong definition."""
