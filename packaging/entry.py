"""Where the built program starts."""

import multiprocessing
import os
import sys

# A windowed program has no console on Windows, and progress bars and logs assume one.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115

multiprocessing.freeze_support()

from goed_desktop.cli import main  # noqa: E402

sys.exit(main())
