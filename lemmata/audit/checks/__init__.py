"""One module for each question that an audit asks."""
