"""What extraction knows of English."""
