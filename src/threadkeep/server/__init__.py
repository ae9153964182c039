"""The HTTP server: the native routes, both dialects and the console."""
