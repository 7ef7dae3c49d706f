"""The catalogue: one topic a file, written exactly as a user would write it."""
