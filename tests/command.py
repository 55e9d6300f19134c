"""The `donjon` command as a subprocess."""

import os
import subprocess
import sys

DONJON = [sys.executable, "-m", "donjon_tools"]


def run_donjon(*arguments, input="", env=None, cwd=None, timeout=120):
    """Run the command to its end. `input` is text or bytes, `env` adds to the environment, and the output is text."""
    done = subprocess.run(
        [*DONJON, *map(str, arguments)],
        input=input.encode() if isinstance(input, str) else input,
        capture_output=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=timeout,
    )
    stdout, stderr = (output.decode().replace("\r\n", "\n") for output in (done.stdout, done.stderr))
    return subprocess.CompletedProcess(done.args, done.returncode, stdout, stderr)
