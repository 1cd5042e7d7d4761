"""What a file's name and folders say of it, leaving out what devices and programs put there."""

import os
import re
from collections.abc import Container, Iterator

import numpy as np

from goed_desktop.library.companions import fold
from goed_desktop.media.metadata.dates import name_dates

MESSENGER = re.compile(
    r"whatsapp|-wa\d{4}|telegram|photo_\d{4}-\d\d-\d\d_|signal-\d|viber|fb_img|received_\d|mmexport",
    re.IGNORECASE,
)
BACKUP = re.compile(r"back-?up|sicherung|sauvegarde|respaldo", re.IGNORECASE)
IN_TRANSIT = re.compile(
    r"[\\/](downloads?|desktop|temp|inbox|unsorted|copies|duplicates|téléchargements|descargas)[\\/]",
    re.IGNORECASE,
)

_PLACES = """
    picture pic photo foto image imagen imágenes immagini bilder img dcim camera roll upload import
    export download téléchargement descarga desktop document home user media video movie album
    library folder file ordner dossier carpeta backup sicherung sauvegarde respaldo archive bak tmp
    temp inbox unsorted misc dump sent received shared share mail email attachment phone iphone ipad
    android laptop pc mac computer disk drive usb sd card nas cloud icloud dropbox onedrive google
    takeout sync whatsapp wa telegram signal viber fb facebook messenger instagram mmexport chat
"""
_VERSIONS = """
    copy copies copie kopie copia duplicate dup dupe spare original orig source master new newer old
    older plain bare exact same identical other another again version untitled
    unnamed renamed
    moved small smaller medium large larger big bigger tiny mini half quarter full low high hi lo
    res resolution quality lq hq hd size resize resized scale scaled downscaled downsized upscaled
    enlarged shrunk reduced thumb thumbnail preview web compressed recompressed optimized optimised
    save saved resave resaved re encoded reencoded converted exported imported downloaded stripped
    rot rotate rotated turn turned px jpg jpeg png webp avif heic tif tiff gif bmp raw klein
    one two three first second third the of and at in to from my by for on von de du la le
    dsc dscn dscf pict pxl vid mvi mvimg mov gopr dji cimg imgp sam mp scan screenshot screen shot
"""
_SAY_NOTHING = frozenset((_PLACES + _VERSIONS).split())
_CODE = re.compile(
    r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?<![a-z])(?=[a-f]*\d)[\da-f]{8,}(?![a-z])"
    r"|^\d{3}(canon|nikon|apple|msdcf|olymp|_pana|_fuji|gopro|media|andro|nc?d\w+|eos\w+)$"
)
_WORD = re.compile(r"[^\W\d_]{2,}|[^\0-\u2e7f]|[\u2600-\u27bf]")  # One sign may be a word.
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")
_SERIAL = re.compile(r"^_?[a-z]{0,4}[_-]?\d{4}(?![-_. ]\d\d\b)(?! [^\W\d])")
_DAY = 86400


def said_by_name(name: str) -> set[str]:
    stem = fold(os.path.splitext(name)[0])
    if MESSENGER.search(name):  # Its date is the day that it was sent.
        return _words(stem)
    days = {_day(date.seconds) for date in name_dates(name)} if _has_date(stem) else set()
    return _words(stem) | (days or set(_YEAR.findall(_SERIAL.sub("", stem))))


def said_by_folder(folder: str, library: Container[str]) -> set[str]:
    """Up to the library's top. In "Seagate/Pictures/Rome", what precedes Pictures is the disk."""
    said: set[str] = set()
    for name in _upwards(folder, library):
        words, is_backup = _words(name), BACKUP.search(name)
        if said and (is_backup or name in ("pictures", "my pictures")):
            break
        said |= words if is_backup else words | set(_YEAR.findall(name))
    return said


def anywhere_in(folder: str) -> set[str]:
    return _words(fold(folder)) | set(_YEAR.findall(folder))


def said_by_date(seconds: float) -> set[str]:
    """A name's date may be in another time zone."""
    return {_day(seconds + days * _DAY) for days in (-1, 0, 1)} | {_day(seconds)[:4]}


def _upwards(folder: str, library: Container[str]) -> Iterator[str]:
    while folder in library:
        folder, name = os.path.split(folder)
        if not name:
            return
        yield fold(name)


def _words(text: str) -> set[str]:
    words = _WORD.findall(_CODE.sub(" ", text))
    return {w for w in words if w not in _SAY_NOTHING and w.removesuffix("s") not in _SAY_NOTHING}


def _has_date(stem: str) -> bool:
    return sum(map(str.isdigit, stem)) >= 6


def _day(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s"))[:10]
