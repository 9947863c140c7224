"""What people do to texts once they are written: edits, waivers and sign-offs."""
