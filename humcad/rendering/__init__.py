"""Annotated scores as SVG and HTML."""
