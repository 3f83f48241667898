"""The 8-bit path, on ONNX Runtime."""
