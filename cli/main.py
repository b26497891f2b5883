"""The entry point: the commands gathered, and errors turned into a line and an exit status."""

import io
import os
import signal
import sys
from argparse import SUPPRESS, ArgumentParser
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer
from typer.main import get_command_name

from scorelog.cli import (
    backup,
    competitions,
    finding,
    following,
    games,
    importing,
    players,
    querying,
    serving,
    upkeep,
)
from scorelog.cli.session import PluginNames
from scorelog.domain.errors import ScorelogError
from scorelog.services.base.garbage import collect_seldom
from scorelog.services.base.logs import one_line, start_logging
from scorelog.services.base.plugins import INSTALLED, VARIABLE, Plugins, unique


def application(plugins: Plugins) -> Typer:
    """Gather scorelog's own commands and those of the plug-ins."""
    app = Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Example: scorelog serve",
    )
    app.callback()(scorelog)
    imports = importing.import_commands(plugins)
    own = [serving.app, finding.app, games.app, following.app, querying.app, imports]
    own += [backup.app, upkeep.app, players.app, competitions.app]
    brought = plugins.parts("commands", Typer)
    unique("command", brought, _names, [name for commands in own for name in _names(commands)])
    for commands in (*own, *(commands for _, commands in brought)):
        app.add_typer(commands)
    return app


def _names(commands: Typer) -> list[str]:
    """Return a Typer's names: its own if it is a group, and otherwise those of its commands."""
    if isinstance(commands.info.name, str):
        return [commands.info.name]
    registered = commands.registered_commands
    return [c.name or get_command_name(c.callback.__name__) for c in registered if c.callback]


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"scorelog {version('scorelog')}")
        raise Exit


def scorelog(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    plugins: PluginNames = None,
) -> None:
    """A scorekeeper that can prove its score."""


def _take_plugins(args: list[str]) -> list[str]:
    """Move each `--plugin` into the environment, which the workers inherit, and return the rest."""
    parser = ArgumentParser("scorelog", usage=SUPPRESS, add_help=False, allow_abbrev=False)
    parser.add_argument("--plugin", action="append")
    known, rest = parser.parse_known_args(args)
    if not known.plugin:
        return args
    os.environ[VARIABLE] = ",".join([os.environ.get(VARIABLE, ""), *known.plugin])
    return rest


_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _stop(*_: object) -> NoReturn:
    """Unwind once, and let no second signal cut the stopping of the children short."""
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def main() -> None:
    # The solver's matrices are too small to share, and on a busy machine the threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    start_logging()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack a name's letters.
    for number in _STOP_SIGNALS:
        # Under nohup a hang-up is ignored, and stays so.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        args = _take_plugins(sys.argv[1:])
        application(INSTALLED)(args)
    except ScorelogError as error:
        sys.exit(one_line(str(error)))
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        collect_seldom()  # Or Python would look through every object once more, on its way out.
