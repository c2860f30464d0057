"""Run by every interpreter that a test starts: point its imports at the copy of the project."""

import os
import sys

from patchpilot_probe import redirect

redirect.install()
if "PATCHPILOT_BULKY" in os.environ:
    from patchpilot_probe import copy_on_write

    copy_on_write.install()
if "PATCHPILOT_SCRATCH" in os.environ:  # a cold run
    from patchpilot_probe import denials

    denials.install()
redirect.run_hidden_sitecustomize(sys.modules[__name__])
