"""The notebooks run, and so pass their own assertions; their stored outputs are clean."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))


def to_run(path):
    return pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * (path.stem != "porting"))


@pytest.mark.live
@pytest.mark.parametrize("path", list(map(to_run, NOTEBOOKS)))
def test_notebook_runs(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    monkeypatch.delenv("MPLBACKEND")  # the kernel then draws inline, as it does for a reader
    # With no folders to search, the only kernel is the running interpreter.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=manager, timeout=900)
    client.execute(cwd=tmp_path, cleanup_kc=True)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stored_outputs_are_of_one_quiet_run(path):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not any("execution" in cell.metadata for cell in cells), "timestamps"
    outputs = [output for cell in cells for output in cell.outputs]
    assert outputs
    assert not [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]
