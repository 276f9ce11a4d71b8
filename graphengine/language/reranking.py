"""A cross-encoder's second opinion on the best passages."""

from collections.abc import Sequence

from graphengine.language.embedding import model_text
from graphengine.language.hub import load_pretrained

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_QUERY_CHARS, _BATCH = 600, 8


def relevance(query: str, texts: Sequence[str]) -> list[float]:
    """For each text, the log-odds that it answers the query."""
    if not texts:
        return []
    pairs = [(model_text(query[:_QUERY_CHARS]), model_text(text)) for text in texts]
    model = load_pretrained("CrossEncoder", RERANKER)
    scores = model.predict(pairs, batch_size=_BATCH, show_progress_bar=False)
    return [float(score) for score in scores]
