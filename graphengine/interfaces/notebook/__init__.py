"""Results as tables in a notebook, and the explorer."""
