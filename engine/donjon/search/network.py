"""The network file. docs/network.md has the formats."""

import os
import struct
import zlib
from typing import BinaryIO, NamedTuple

from donjon.errors import NetworkError
from donjon.search.native import native
from donjon.search.win_curve import KNOTS, MIDDLEGAME, LongTailedCurve, WinCurve

SHIPPED_NETWORK = os.path.join(os.path.dirname(os.path.dirname(__file__)), "default.nnue")

MAGIC = b"DONJONNN"
VERSION = 2
FEATURE_SETS = {"mirrored": bytes(32), "king-zones": bytes([0, 0, 1, 1, *[2] * 4, *[3] * 24])}  # format 1's zone maps
WIDTHS = {
    1: range(native.WIDTH_STEP, native.MAX_WIDTH + 1, native.WIDTH_STEP),
    2: range(native.LAYERED_WIDTH_STEP, native.MAX_LAYERED_WIDTH + 1, native.LAYERED_WIDTH_STEP),
}

_START = struct.Struct("<8sI")  # magic, version
_HEADERS = {
    1: struct.Struct("<16sIII"),  # feature set, width, midpoint, spread
    2: struct.Struct(f"<32sIQQ{2 * len(KNOTS)}I"),  # zone map, width, samples, seconds, midpoints, spreads
}
_CHECKSUM = struct.Struct("<I")


class NetworkFile(NamedTuple):
    """A network file's contents. `zone_map` has the king's zone on files a to d, rank by rank."""

    version: int
    zone_map: bytes
    width: int
    curve: WinCurve
    weights: bytes
    samples: int = 0  # that it has been trained on
    seconds: int = 0  # of CPU time that this took

    @property
    def zones(self) -> int:
        """The number of king zones, each with its own input weights."""
        return max(self.zone_map) + 1

    @property
    def feature_set(self) -> str:
        """Format 1's name for the zone map."""
        return next(name for name, zone_map in FEATURE_SETS.items() if zone_map == self.zone_map)

    def pack(self) -> bytes:
        """The file's bytes. Format 1 has room only for the middlegame's win curve."""
        midpoints, spreads = self.curve
        if self.version == 1:
            header = _HEADERS[1].pack(self.feature_set.encode(), self.width, midpoints[MIDDLEGAME], spreads[MIDDLEGAME])
        else:
            header = _HEADERS[2].pack(self.zone_map, self.width, self.samples, self.seconds, *midpoints, *spreads)
        body = _START.pack(MAGIC, self.version) + header + self.weights
        return body + _CHECKSUM.pack(zlib.crc32(body))


def read_network(path: str | os.PathLike[str]) -> NetworkFile:
    """Read and check a network file. Anything wrong with it is a NetworkError that says what."""
    name = os.fspath(path)
    if not os.path.isfile(name):
        raise NetworkError(f"there is no network file {name}")
    try:
        with open(name, "rb") as file:
            network, header = _read_header(name, file)
            weights = file.read(native.weights_size(network.version, network.width, network.zones))
            (checksum,) = _CHECKSUM.unpack(file.read(_CHECKSUM.size))
            is_whole = checksum == zlib.crc32(weights, zlib.crc32(header)) and not file.read(1)
    except OSError as error:
        raise NetworkError(f"cannot read the network {name}: {error.strerror}") from None
    except struct.error:
        raise NetworkError(f"the network {name} is cut short") from None
    if not is_whole:
        raise NetworkError(f"the network {name} is damaged: its checksum is wrong")
    return network._replace(weights=weights)


def _read_header(name: str, file: BinaryIO) -> tuple[NetworkFile, bytes]:
    start = file.read(_START.size)
    if not start.startswith(MAGIC):
        raise NetworkError(f"{name} is not a Donjon network")
    _, version = _START.unpack(start)
    if version > VERSION:
        raise NetworkError(f"the network {name} has format {version}, newer than this release's {VERSION}: upgrade")
    if not version:
        raise NetworkError(f"the network {name} has a damaged header")
    header = file.read(_HEADERS[version].size)
    zones, width, *numbers = _HEADERS[version].unpack(header)
    if version == 1:
        features = zones.rstrip(b"\0").decode("ascii", "replace")
        if features not in FEATURE_SETS:
            raise NetworkError(f"the network {name} has the feature set {features!r}, which this release does not know")
        network = NetworkFile(version, FEATURE_SETS[features], width, WinCurve.flat(*numbers), b"")
    else:
        samples, seconds, *curve = numbers
        midpoints, spreads = tuple(curve[: len(KNOTS)]), tuple(curve[len(KNOTS) :])
        network = NetworkFile(version, zones, width, LongTailedCurve(midpoints, spreads), b"", samples, seconds)
    if width not in (widths := WIDTHS[version]):
        raise NetworkError(f"the network {name} has width {width}, not a multiple of {widths.step} up to {widths[-1]}")
    if network.zones > native.MAX_KING_ZONES or not all(map(all, network.curve)):
        raise NetworkError(f"the network {name} has a damaged header")
    return network, start + header
