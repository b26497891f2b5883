"""The entry point: the commands gathered, and errors turned into a line and an exit status."""

import io
import logging
import os
import signal
import sys
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from scorelog.cli import dice, games, importing, players, poker, serving, tennis, upkeep, yahtzee
from scorelog.domain.errors import ScorelogError

app = Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: scorelog tennis simulate weak strong",
)
for commands in (serving, games, importing, upkeep, tennis, poker, dice, yahtzee, players):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"scorelog {version('scorelog')}")
        raise Exit


@app.callback()
def scorelog(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A scorekeeper that can prove its score."""


_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _stop(*_: object) -> NoReturn:
    """Unwind once, and let no second signal cut the stopping of the children short."""
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def main() -> None:
    # The solver's matrices are too small to share, and on a busy machine the threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a name's letters.
    for number in _STOP_SIGNALS:
        # Under nohup a hang-up is ignored, and stays so.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        app()
    except ScorelogError as error:
        sys.exit(str(error))
