"""The `phonoprint` command."""

import signal
import sys
import sysconfig
from pathlib import Path

from . import _native


def main() -> int:
    # The command cleans up after Ctrl-C itself. A signal that the caller ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = Path(sys.argv[0]).absolute()
    if program.suffix == ".py":
        program = Path(sysconfig.get_path("scripts"), "phonoprint")
    return _native.main(program, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
