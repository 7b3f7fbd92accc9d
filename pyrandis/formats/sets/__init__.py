"""Files of sets."""
