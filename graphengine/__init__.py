"""A bi-temporal knowledge graph: text in, answers as of any time out."""
