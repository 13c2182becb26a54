"""What differs inside IPython, which is never imported here."""

import sys
from typing import Any


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def in_a_notebook() -> bool:
    return hasattr(_shell(), "kernel")


def cell_name(file: str) -> str | None:
    """Such as "Cell In[3]", for the name of the file that stands for a cell."""
    compiler: Any = getattr(_shell(), "compile", None)
    # IPython 7, which Colab has, does not name cells.
    named = hasattr(compiler, "format_code_name") and compiler.format_code_name(file)
    return " ".join(named) if named else None
