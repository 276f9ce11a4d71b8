"""The question-time reader: it marks the values that episodes give a question."""
