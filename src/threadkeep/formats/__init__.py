"""Readers for the files in which people have their chats. `exports.read` is the way in."""
