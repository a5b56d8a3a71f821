"""Sets Arrow up for the app."""

import sys
from importlib.abc import MetaPathFinder

import pyarrow as pa


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def keep_from_loading_pandas() -> None:
    """Arrow loads pandas the first time that it is given a Python value, just to see if that is a pandas one.

    That takes longer than reading most files. It looks only once, and does without if it finds none.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([0], from_pandas=True)
    finally:
        sys.meta_path.remove(finder)
