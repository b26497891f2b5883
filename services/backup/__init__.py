"""Export, restore and verify."""
