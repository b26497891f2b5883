"""Games, and what happened in them, as rows for a spreadsheet or a data frame."""
