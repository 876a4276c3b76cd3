"""Writes the files that the C++ tests load: each module here has a `write(folder)`, and uses generated motion."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path

folder, *only = sys.argv[1:]
Path(folder).mkdir(parents=True, exist_ok=True)
for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if not module.name.startswith("_") and (module.name in only or not only):
        import_module(f"{__package__}.{module.name}").write(Path(folder))
