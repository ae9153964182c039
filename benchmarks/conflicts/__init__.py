"""Fits and measures the conflict judge."""
