"""What the file system keeps with a file, such as the tags and comments of Finder or Dolphin."""

import ctypes
import errno
import os
import re
import sys
from collections.abc import Iterator

from goed_desktop.media.contents.tags import Item

# What systems, browsers and sync programs note for themselves.
_BOOKKEEPING = re.compile(
    r"(security|system|trusted|btrfs)\..*|(user\.)?(com\.dropbox\..*|DOSATTRIB|mime_type)"
    r"|user\.(xdg\.(origin|referrer)\..*|mergerfs\..*|overlay\..*|fuseoverlayfs\..*)"
    r"|com\.apple\.(quarantine|macl|provenance|decmpfs|lastuseddate.*|cscachefs|fileprovider.*"
    r"|metadata:(kMDItem(WhereFroms|DownloadedDate)|kMDLabel_.*))|:(Zone.Identifier|):\$DATA"
)


def attribute_items(path: str) -> set[Item]:
    """Raises `OSError` if there are some that cannot be read."""
    return {
        ("tags or notes from a file manager", (name, value))
        for name in _names(path)
        if not _BOOKKEEPING.fullmatch(name) and (value := _value(path, name)).strip(b"\0")
    }


if sys.platform == "darwin":
    _SYSTEM = ctypes.CDLL(None, use_errno=True)

    def _fetched(function: str, *names: str) -> bytes:
        call, given = getattr(_SYSTEM, function), list(map(os.fsencode, names))
        call.restype = ctypes.c_ssize_t
        length = call(*given, None, ctypes.c_size_t(0), 0, 0)
        buffer = ctypes.create_string_buffer(max(0, length))
        if length > 0:
            length = call(*given, buffer, ctypes.c_size_t(length), 0, 0)
        if length < 0 and (code := ctypes.get_errno()) != errno.ENOTSUP:
            raise OSError(code, os.strerror(code))
        return buffer.raw

    def _names(path: str) -> Iterator[str]:
        yield from filter(None, os.fsdecode(_fetched("listxattr", path)).split("\0"))

    def _value(path: str, name: str) -> bytes:
        return _fetched("getxattr", path, name)

elif sys.platform == "win32":
    _KERNEL = ctypes.WinDLL("kernel32")
    _KERNEL.FindFirstStreamW.restype = ctypes.c_ssize_t

    class _Stream(ctypes.Structure):
        _fields_ = (("size", ctypes.c_longlong), ("name", ctypes.c_wchar * 296))

    def _names(path: str) -> Iterator[str]:
        """Of its alternate data streams."""
        stream = _Stream()
        if (found := _KERNEL.FindFirstStreamW(path, 0, ctypes.byref(stream), 0)) != -1:
            names, handle = [stream.name], ctypes.c_void_p(found)
            while _KERNEL.FindNextStreamW(handle, ctypes.byref(stream)):
                names.append(stream.name)
            _KERNEL.FindClose(handle)
            yield from names

    def _value(path: str, name: str) -> bytes:
        with open(path + name, "rb") as stream:
            return stream.read()

else:

    def _names(path: str) -> Iterator[str]:
        try:
            yield from os.listxattr(path)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOSYS):
                raise

    def _value(path: str, name: str) -> bytes:
        return os.getxattr(path, name)
