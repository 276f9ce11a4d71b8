"""A pandas DataFrame. Its rows are numbered from 1."""

from collections.abc import Iterator
from typing import Any

from graphengine.errors import InputError
from graphengine.importers.columns import lacking, layout_of, no_layout
from graphengine.importers.entries import Item, Reading
from graphengine.importers.rows import Row, read_rows


def is_dataframe(source: object) -> bool:
    return hasattr(source, "itertuples") and hasattr(source, "columns")


def read(frame: Any, reading: Reading) -> Iterator[Item]:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    table = frame.reset_index(level=named) if named else frame
    names = [str(name) for name in table.columns]
    if len(set(names)) < len(names):
        raise InputError("The data frame has two columns of one name. Rename or drop one.")
    if not layout_of(names, reading.columns) or lacking(names, reading.columns):
        raise InputError(no_layout(names, reading.columns))

    def rows() -> Iterator[Row]:
        cells = table.itertuples(index=False, name=None)
        gaps = table.isna().itertuples(index=False, name=None)
        for number, (values, missing) in enumerate(zip(cells, gaps, strict=True), 1):
            if not all(missing):
                columns = zip(names, values, missing, strict=True)
                yield number, {name: None if gap else _plain(value) for name, value, gap in columns}

    return read_rows(rows, reading)


def _plain(value: Any) -> Any:
    """Python's own type for one of pandas' or NumPy's."""
    if hasattr(value, "to_pydatetime"):
        return value.to_pydatetime(warn=False)
    return value.tolist() if hasattr(value, "tolist") else value
