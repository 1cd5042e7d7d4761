"""Telling photos from videos and other files, by name and by first bytes."""

import os
import re
from enum import IntEnum


class Kind(IntEnum):
    """What a file is to the scan. The catalogue stores these numbers."""

    PHOTO = 0
    VIDEO = 1
    OTHER = 2


HEAD_BYTES = 1280

_RAW_SUFFIXES = (
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq k25 kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 "
    "srf srw x3f"
)
_PHOTO_SUFFIXES = (
    "jpg jpeg jpe jfif mpo png webp heic heif hif avif jxl tif tiff gif bmp psd psb jp2 j2k jpf "
    "jpx pcx pbm pgm ppm pnm"
)
# Not "ts", which is TypeScript as often as not: its content decides.
_VIDEO_SUFFIXES = (
    "3g2 3gp asf avi divx dv dvr-ms flv m2t m2ts m4v mkv mod mov mp4 mpeg mpg mts mxf ogm ogv qt "
    "rm rmvb tod vob vro webm wmv wtv"
)
_UNREAD_PHOTOS = {
    "an image editor's own file": "afphoto clip cpt kra ora pdn pspimage pxd xcf",
    "a drawing, not a photo": "cdr emf eps svg svgz wmf",
    "a picture in a format that is not read": "bpg dpx exr flif fpx hdp iff jng jxr lbm lfp lfr "
    "pcd pct pic pict qoi sfw sgi tga wbmp wdp",
}
_UNREAD_VIDEOS = {
    "a cinema camera's raw video, which is not read": "ari braw crm mlv nev r3d",
    "a bare stream with no timing, which is not read": "264 265 h264 h265 hevc m1v m2v mjpeg mjpg",
    "a video in a format that is not read": "bik dav flc fli ivf nsv nut swf y4m",
}
_UNREAD = {
    suffix: (kind, reason)
    for kind, reasons in ((Kind.PHOTO, _UNREAD_PHOTOS), (Kind.VIDEO, _UNREAD_VIDEOS))
    for reason, suffixes in reasons.items()
    for suffix in suffixes.split()
}
"""These are taken in only to be listed as skipped, so that no one believes them searched."""
_RAW = frozenset(_RAW_SUFFIXES.split())
_KIND_BY_SUFFIX = {
    **dict.fromkeys([*_RAW, *_PHOTO_SUFFIXES.split()], Kind.PHOTO),
    **dict.fromkeys(_VIDEO_SUFFIXES.split(), Kind.VIDEO),
    **{suffix: kind for suffix, (kind, _) in _UNREAD.items()},
    "thm": Kind.OTHER,  # A JPEG by content, but only a camera's thumbnail of a video.
    "lrv": Kind.OTHER,  # An action camera's small copy of one.
    "lrf": Kind.OTHER,  # A drone's.
}

# The first that matches wins: some RAW formats are TIFF too, and AVIF is HEIF too.
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WebP": rb"RIFF....WEBP",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....){1,12}avi[fs])",
    "HEIC": rb"....ftyp(he[iv][cxms]|m[is]f1)",
    "JXL": rb"\xff\x0a|\0\0\0\x0cJXL \r\n\x87\n",
    "RAW": rb"II\*\0....(CR|IIII)|....ftypcrx |IIR[OS]\x08|MMOR\0|IIU\0|FUJIFILMCCD-RAW|\0MRM|FOVb"
    rb"|II....HEAPCCDR",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "PSD": rb"8BPS\0[\x01\x02]",
    "JP2": rb"\0\0\0\x0cjP  \r\n\x87\n....ftypjp|\xff\x4f\xff\x51",
    "PNM": rb"P[1-6]\s+(#[^\n]*\n\s*)*\d+\s+\d+\s",
    "PCX": rb"\x0a[\0\x02-\x05]\x01[\x01\x02\x04\x08]\0\0\0\0",
}
_PATTERNS = {name: re.compile(pattern, re.DOTALL) for name, pattern in _SIGNATURES.items()}
_VIDEO = re.compile(
    rb"....ftyp(?!M4[ABP])|RIFF....(AVI |CDXA)|\x1a\x45\xdf\xa3|\0\0\x01\xba|FLV\x01"
    # A transport stream is not text, and each packet starts with G. It may begin within one.
    rb"|(?=.*[\0\xff]).{0,203}?((G.{187}){5}|(G.{191}){5}|(G.{203}){5})",
    re.DOTALL,
)


def format_of(head: bytes) -> str | None:
    """The photo format that a file's first bytes announce."""
    return next((name for name, pattern in _PATTERNS.items() if pattern.match(head)), None)


def kind_of_content(head: bytes) -> Kind:
    if format_of(head):
        return Kind.PHOTO
    return Kind.VIDEO if _VIDEO.match(head) else Kind.OTHER


def kind_of_name(name: str) -> Kind | None:
    return _KIND_BY_SUFFIX.get(_suffix(name))


def is_video(name: str, head: bytes) -> bool:
    """By its first bytes, or by its suffix if those tell nothing."""
    kind = kind_of_content(head)
    return (kind_of_name(name) if kind is Kind.OTHER else kind) is Kind.VIDEO


def kind_of(path: str) -> Kind:
    """Trust a photo's or video's suffix, so that a scan opens few files; look inside the rest."""
    if (kind := kind_of_name(path)) is not None:
        return kind
    if not os.path.isfile(path):  # Opening a pipe would block.
        return Kind.OTHER
    try:
        with open(path, "rb", buffering=0) as file:
            return kind_of_content(file.read(HEAD_BYTES))
    except OSError:
        return Kind.OTHER


def why_unread(name: str, head: bytes) -> str | None:
    """The reason to skip a file whose format is known by name only."""
    known = _UNREAD.get(_suffix(name))
    return known[1] if known and kind_of_content(head) is Kind.OTHER else None


def is_raw_name(name: str) -> bool:
    return _suffix(name) in _RAW


def _suffix(name: str) -> str:
    _, dot, suffix = name.rpartition(".")
    return suffix.lower() if dot else ""
