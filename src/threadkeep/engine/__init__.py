"""The operations that every interface translates onto, and the worker."""
