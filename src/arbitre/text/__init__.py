"""Text to words, figures and references."""
