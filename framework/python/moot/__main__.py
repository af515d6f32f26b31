"""The `moot` command of a wheel, which hands over to the program inside the package."""

import os
import signal
import sys

from ._prefix import find_prefix


def main() -> None:
    program = os.path.join(find_prefix(), "bin", "moot")
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
