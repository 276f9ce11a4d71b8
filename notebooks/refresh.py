"""Runs the notebooks named, or all of them, and stores their outputs."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NO_EXPLORER = "(Run this cell to see the explorer.)"


def executed(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    return NotebookClient(notebook, record_timing=False, startup_timeout=600).execute()


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Warnings name local paths, and each explorer holds a megabyte of BokehJS."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [one for one in cell.outputs if one.get("name") != "stderr"]
            for output in cell.outputs:
                if output.get("data", {}).get("text/html", "").startswith("<iframe"):
                    output.data = {"text/plain": NO_EXPLORER}


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or sorted(Path(__file__).parent.glob("*.ipynb")):
        notebook = executed(path)
        tidy(notebook)
        nbformat.write(notebook, path)
