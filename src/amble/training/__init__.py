"""The one training loop, and networks from PyTorch to the runtime and ONNX.

`budget`, `extras`, `launch`, `weights`, `inference` and `onnx_export` can be imported without PyTorch.
"""
