"""The work that scorelog gives its own workers: long jobs, and computer players."""
