"""The renderer, training and ONNX export."""
