"""What queries read. All of it is disposable, and only workers write it."""
