"""Layer 5: annotated scores as SVG and HTML."""
