"""Tools, and the gate that is the only way to them."""
