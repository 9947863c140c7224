"""The store: one SQLite file for approvals, batch results and sign-offs."""
