"""Other formats to **kern."""
