"""Says how to install what training needs, before an import fails."""

from importlib.util import find_spec

from amble.errors import AmbleError


def require_torch() -> None:
    _require("torch", "Training needs PyTorch")


def require_onnx() -> None:
    _require("onnx", "Exporting networks needs the onnx package")


def _require(module: str, need: str) -> None:
    if find_spec(module) is None:
        raise AmbleError(f'{need}, which is not installed. In amble\'s folder, run: pip install ".[learn]"')
