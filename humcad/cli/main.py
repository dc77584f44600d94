"""How every command starts and ends: threads, signals, messages and the exit status."""

import gc
import io
import os
import sys

# All other imports wait until the garbage collector has been told that they leave nothing to find.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

FAILURE = 1
USAGE = 2
_LARGE_OUTPUT, _PIPE_BYTES = 1 << 15, 1 << 20


def main(command: str) -> "NoReturn":
    """Call `run(argv) -> status` in the command's module."""
    gc.disable()
    del sys.path[0]  # where the script found this package; every other import would look there in vain
    from humcad.filters.allocation import rare_collections

    # Processes that run side by side must not fight over numpy's threads.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    sys.stderr = sys.stderr or io.StringIO()  # if it is closed, print would write to standard output
    with rare_collections():
        gc.enable()
        status = _run(command)
        # The next command in a pipe need not wait while the system takes back this one's memory.
        os.closerange(1, 2)
        # Taking numpy and the scores apart, object by object, would add a tenth to a short run.
        os._exit(status)


def _run(command: str) -> int:
    from importlib import import_module

    from humcad.filters.errors import UsageError, describe

    status = FAILURE
    try:
        status = import_module(f"humcad.cli.{command}").run(sys.argv[1:])
    except KeyboardInterrupt:
        _die_of("SIGINT")
    except UsageError as error:
        say(command, str(error))
        status = USAGE
    except Exception as error:
        say(command, describe(error))
    return status


def _die_of(name: str) -> None:
    """As a program in C would, which lets a shell loop stop too."""
    import signal

    signal.signal(signal.Signals[name], signal.SIG_DFL)
    signal.raise_signal(signal.Signals[name])


def say(command: str, message: str) -> None:
    """A message that cannot be shown must not cost the output."""
    from contextlib import suppress

    with suppress(OSError):
        print(f"{command}: {message}", file=sys.stderr)


def output(text: str) -> None:
    """Write to standard output at once, with stray bytes as they came."""
    data = memoryview(text.encode("utf-8", "surrogateescape"))
    if len(data) > _LARGE_OUTPUT:
        import fcntl
        from contextlib import suppress

        # A wider pipe lets the next command take a large batch while this one goes on. Only Linux has it.
        with suppress(AttributeError, OSError):
            fcntl.fcntl(1, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    try:
        while data:
            data = data[os.write(1, data) :]
    except BrokenPipeError:
        _die_of("SIGPIPE")
        raise
