"""The extractor and the embedder of one memory, each loaded on first need."""

from functools import cached_property

from graphengine.errors import GraphEngineError, InputError, ModelError
from graphengine.language.embedding import default_embedder, embedder_named
from graphengine.language.protocols import Embedder, Extractor


class Stages:
    def __init__(self, extractor: Extractor | None, embedder: Embedder | str | None) -> None:
        if embedder is None:
            embedder = default_embedder()
        elif isinstance(embedder, str):
            embedder = embedder_named(embedder)
        _check(embedder, "embedder", "embed")
        if extractor is not None:
            _check(extractor, "extractor", "extract")
        self.embedder, self._extractor = embedder, extractor
        self.is_loading = False
        self._loaded: set[int] = set()

    @cached_property
    def extractor(self) -> Extractor:
        if self._extractor is not None:
            return self._extractor
        from graphengine.language.extraction import ParseExtractor

        return ParseExtractor()

    @property
    def usage(self) -> dict[str, int]:
        return dict(getattr(self._extractor, "usage", {}))

    def load(self, stage: Extractor | Embedder) -> None:
        if id(stage) in self._loaded or not hasattr(stage, "load"):
            return
        self.is_loading = True
        try:
            stage.load()
        except GraphEngineError:
            raise
        except (Exception, SystemExit) as error:
            raise ModelError(
                f"{stage.name!r} could not be loaded ({type(error).__name__}: {error}). "
                "Episodes stay queued until it can be."
            ) from error
        finally:
            self.is_loading = False
        self._loaded.add(id(stage))


def _check(stage: object, what: str, method: str) -> None:
    is_whole = isinstance(getattr(stage, "name", None), str) and hasattr(stage, method)
    if not is_whole or isinstance(stage, type):
        raise InputError(
            f"`{what}` must be an object with a `name` and an `{method}` method, not {stage!r:.60}."
        )
