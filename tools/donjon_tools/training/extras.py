"""The libraries that only training needs."""

import importlib.util

from donjon.errors import ResourceError


def require_training_libraries() -> None:
    """Say how to get them, where they are missing."""
    for name in ("numpy", "matplotlib"):
        if importlib.util.find_spec(name) is None:
            raise ResourceError(f"training needs {name}: run `pip install '.[train]'` in Donjon's folder")
