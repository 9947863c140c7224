"""What sets one Chat Completions server apart from another."""
