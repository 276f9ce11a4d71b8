"""The read side: listings, search, answers and prompt context."""
