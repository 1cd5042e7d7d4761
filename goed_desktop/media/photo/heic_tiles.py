"""A small copy of a phone's HEIC, which is a grid of tiles, in about half of libheif's time.

FFmpeg decodes faster, and each tile shrinks before its colours are converted. Anything but the
plain layout that phones write is left to libheif.
"""

import re
from typing import Any, BinaryIO

import av
import numpy as np
import pillow_heif
from PIL import Image

SHRINK = 4

_HEAD_BYTES = 64 << 10
_CODED_COLOURS = re.compile(rb"colrnclx....\0(.)(.)", re.DOTALL)
_TILES = re.compile(rb"pitm\0{4}(..).*?dimg\1(..)", re.DOTALL)  # The photo's, row by row.
_TURN, _EDIT = re.compile(rb"\x09irot([\0-\x03])"), re.compile(rb"\x09imir|\x28clap")
_BT601 = {2, 5, 6}  # ITU-T H.273's codes for it, with "unspecified".
_FULL_RANGE = 0x80


def shrunk_tiles(file: BinaryIO) -> Image.Image | None:
    """Upright, and `SHRINK` times smaller. Raises all manner of errors if the file is damaged."""
    file.seek(0)
    head, photo = file.read(_HEAD_BYTES), pillow_heif.open_heif(file)
    tiling, listed, turns = photo.info.get("tiling"), _TILES.search(head), set(_TURN.findall(head))
    is_plain = photo.mode == "RGB" and len(photo) == 1 and not _EDIT.search(head)
    codes = _CODED_COLOURS.findall(head)
    is_bt601 = all(ord(matrix) in _BT601 and ord(flags) & _FULL_RANGE for matrix, flags in codes)
    if not (tiling and listed and len(turns) <= 1 and is_plain and is_bt601):
        return None
    items = np.frombuffer(head, ">u2", int.from_bytes(listed[2]), listed.end()).tolist()
    side, degrees = tiling["tile_width"], 90 * sum(map(ord, turns))
    step = -1 if degrees % 180 else 1  # libheif gives the layout after the turn.
    rows, columns = (tiling["num_rows"], tiling["num_columns"])[::step]
    if side % SHRINK or len(items) != rows * columns or not (tiles := _decoded(file, items, side)):
        return None
    width, height = (round(length / SHRINK) for length in photo.size[::step])
    grid = np.reshape(tiles, (rows, columns, *tiles[0].shape))
    pixels = np.hstack(np.hstack(grid))[:height, :width]  # type: ignore[call-overload]
    return Image.fromarray(np.rot90(pixels, degrees // 90))


def _decoded(file: BinaryIO, items: list[int], side: int) -> list[Any] | None:
    file.seek(0)
    with av.open(file, "r", "mov", {"protocol_whitelist": "none"}) as container:
        streams: dict[int, Any] = {stream.id: stream for stream in container.streams.video}
        whole = (packet for packet in container.demux() if packet.size and not packet.is_corrupt)
        packets = {packet.stream.id: bytes(packet) for packet in whole}
        setups = {streams[item].codec_context.extradata for item in items}
    if len(setups) > 1:
        return None
    decoder, scaler = av.CodecContext.create("hevc", "r"), av.video.reformatter.VideoReformatter()
    decoder.extradata, decoder.thread_count = setups.pop(), 1
    decoder.options = {"err_detect": "explode", "max_pixels": str(2 * side * side)}
    tiles, small = [], side // SHRINK
    for packet in [*(av.Packet(packets[item]) for item in items), None]:
        for frame in decoder.decode(packet):
            is_usual = frame.format.name == "yuvj420p" and frame.colorspace in _BT601
            if not (is_usual and frame.width == frame.height == side):
                return None
            tile = scaler.reformat(frame, small, small, "rgb24", interpolation="AREA", threads=1)
            tiles.append(tile.to_ndarray().copy())
    return tiles
