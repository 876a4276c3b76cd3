"""Pictures of motion, drawn with NumPy and Pillow alone."""
