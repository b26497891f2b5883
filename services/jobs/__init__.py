"""Work that waits on a queue: long jobs, their files, and the processes that can take it."""
