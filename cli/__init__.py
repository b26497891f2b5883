"""The `scorelog` command. Slow imports wait inside the commands that need them."""
