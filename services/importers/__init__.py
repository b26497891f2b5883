"""Files of matches, deals and rolls, turned into games."""
