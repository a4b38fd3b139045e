"""`tistory2wp serve` or `ui` as a process of its own."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(*arguments, folder=None, command="serve"):
    """Yields the server's address, and ends it with no warning. It must leave standard error empty."""
    words = [sys.executable, "-m", "migrator", command, "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, cwd=folder, encoding="utf-8", errors="replace", **pipes) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+[!-~]*", process.stdout.readline())
            assert address, process.stderr.read()
            yield address[0]
        finally:
            process.terminate()
        assert not (complaints := process.stderr.read()), complaints
