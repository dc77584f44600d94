"""Layer 5: other formats to **kern."""
