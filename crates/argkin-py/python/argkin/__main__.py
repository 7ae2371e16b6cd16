"""The `argkin` command."""

import signal
import sys

from . import _argkin


def main() -> int:
    """Runs the command line, and returns its exit code."""
    # The command sets its own handler, but only where there is none.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _argkin.main(["argkin", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
