"""The `scorelog` command. Slow imports wait inside the commands that need them."""

from scorelog import forwards

forwards.install()
