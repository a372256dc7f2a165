"""Advice, and the packing experiment with its constraint model."""
