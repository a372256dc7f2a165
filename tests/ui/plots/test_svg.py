import subprocess
import sys


def test_drawing_a_board_imports_nothing_slow():
    code = "import sys; from gamelab.ui.plots import colours, labels, svg; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "IPython", "ipywidgets"} & set(loaded)
