"""A real `donjon` process, spoken to line by line."""

import queue
import subprocess
import threading

from tests.command import DONJON

PATIENCE = 60  # seconds: only a hang takes this long, however busy the machine


class Pipe:
    def __init__(self, command=DONJON, **popen):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **popen
        )
        self._lines = queue.SimpleQueue()
        self._stderr = b""
        self._readers = [threading.Thread(target=read, daemon=True) for read in (self._read_stdout, self._read_stderr)]
        for reader in self._readers:
            reader.start()

    def _read_stdout(self):
        for line in self.process.stdout:
            self._lines.put(line.decode().removesuffix("\n"))
        self._lines.put(None)

    def _read_stderr(self):
        self._stderr = self.process.stderr.read()

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, *lines):
        """Send the lines in one write."""
        self.write("".join(f"{line}\n" for line in lines).encode())

    def until(self, prefix):
        """The lines up to the first that starts with `prefix`, which comes last."""
        lines = []
        while not lines or not lines[-1].startswith(prefix):
            try:
                lines.append(self._lines.get(timeout=PATIENCE))
            except queue.Empty:
                raise AssertionError(f"no {prefix!r} after {lines[-5:]}") from None
            if lines[-1] is None:
                self._lines.put(None)
                self._readers[1].join(PATIENCE)
                raise AssertionError(f"the engine ended before {prefix!r}: {lines[-5:]} {self._stderr.decode()}")
        return lines

    def ask(self, *lines):
        """What the engine has said once it is ready after these lines."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def search(self, *lines):
        self.send(*lines)
        return self.until("bestmove")

    def perft(self, position, depth):
        self.send(f"position {position}", f"go perft {depth}")
        total = int(self.until("Nodes searched:")[-1].split()[-1])
        self.ask()
        return total

    def finish(self):
        """Wait for the process to end: its status, the lines not yet read, and its stderr."""
        status = self.process.wait(PATIENCE)
        for reader in self._readers:
            reader.join(PATIENCE)
        return status, list(iter(self._lines.get_nowait, None)), self._stderr.decode()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        for reader in self._readers:
            reader.join(PATIENCE)
        for stream in (self.process.stdin, self.process.stdout, self.process.stderr):
            stream.close()


def best(lines):
    return lines[-1].split()[1]


def scored(lines):
    return [line for line in lines if line.startswith("info depth") and " score " in line]


def field(line, name, count=1):
    """The words after `name`; all of them for a count of None."""
    words = line.split()
    return " ".join(words[words.index(name) + 1 :][:count])


def score(lines):
    return field(scored(lines)[-1], "score", 2)


def errors(lines):
    return [line for line in lines if line.startswith("info string ERROR")]


def bestmoves(lines):
    return [line for line in lines if line.startswith("bestmove")]
