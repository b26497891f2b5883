"""The write side: requests, and the writer that turns them into events."""
