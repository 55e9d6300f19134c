"""The errors that bad input raises. Each message names the cause and can be shown to a user as it is."""


class DonjonError(Exception):
    """The base of every error that is the input's fault, not the program's."""


class InvalidFenError(DonjonError, ValueError):
    """The text is not a FEN, or its position cannot be played from."""


class InvalidMoveError(DonjonError, ValueError):
    """The text is not a move in any position."""


class IllegalMoveError(DonjonError, ValueError):
    """The move breaks a rule in this position."""


class AmbiguousMoveError(DonjonError, ValueError):
    """The text fits more than one legal move."""


class NetworkError(DonjonError, ValueError):
    """The file is not a network that this release can use."""


class OptionError(DonjonError, ValueError):
    """There is no such option, or it cannot take that value."""


class ResourceError(DonjonError):
    """The machine cannot give the memory, threads or processor features asked for."""


class TextError(DonjonError, ValueError):
    """The file cannot be read any further as text."""


class PgnError(DonjonError, ValueError):
    """One game of a PGN file is broken, or of another variant. `text` is that game as the file has it."""

    def __init__(self, message: str, line: int = 0, text: str = "") -> None:
        super().__init__(message)
        self.line = line
        self.text = text


class EpdError(DonjonError, ValueError):
    """One line of an EPD file is broken."""
