"""The neural networks: downloaded as weights, built into ONNX graphs, and run."""
