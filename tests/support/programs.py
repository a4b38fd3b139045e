import os
import shutil
import sys

import pytest

IS_LINUX = sys.platform == "linux"
NO_SKIP_ALLOWED = IS_LINUX and bool(os.environ.get("CI"))  # .ci/run installs all that the tests need

# The rigs start every other program with Linux's paths, locks and signals.
_RUN_ANYWHERE = ("chromium", "openssl")


def require_program(*names):
    """The path of the first of these programs that is installed. Without one a test skips, except under CI."""
    if not IS_LINUX and names[0] not in _RUN_ANYWHERE:
        pytest.skip(f"this test needs {names[0]} on Linux")
    for name in names:
        if path := shutil.which(name):
            return path
    stop = pytest.fail if NO_SKIP_ALLOWED else pytest.skip
    return stop(f"this test needs {names[0]}, which is not installed")
