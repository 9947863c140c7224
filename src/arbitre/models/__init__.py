"""Models: which one plays each role, and the one layer that retries, vets, counts and records its calls."""
