"""The workshop: a writer drafts, a critic scores, the arbiter decides, a reviser rewrites."""
