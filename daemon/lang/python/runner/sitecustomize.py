"""Every Python process in the sandbox may meet instrumented code, so each starts here."""

import os
import sys


def _start() -> None:
    if sys.version_info >= (3, 8):
        from darn_runner import loader, spool

        loader.install()
        spool.join()

    # This module hides the environment's own, if there is one.
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


_start()
