"""What extraction knows of Chinese."""
