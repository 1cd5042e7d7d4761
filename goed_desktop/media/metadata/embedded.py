"""The facts inside a photo: its XMP, IPTC and EXIF, trusted in that order but for dates."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from goed_desktop.base.crashes import reading
from goed_desktop.media.formats import Kind, kind_of
from goed_desktop.media.metadata import fields
from goed_desktop.media.metadata.blocks import read_blocks
from goed_desktop.media.metadata.dates import dates
from goed_desktop.media.metadata.exif import TAGS, Exif
from goed_desktop.media.metadata.fields import DateSource, Facts
from goed_desktop.media.metadata.xmp import xmp_facts

_EXIF_KEYS = [f"Exif.{group}.{tag}" for group, tags in TAGS.items() for tag in tags.split()]

_Tags = dict[str, list[str]]


def embedded_facts(path: Path) -> Facts:
    """Damage costs only the facts that it touches. Raises `OSError` if the disk fails."""
    with reading(path):
        return _facts_in(path)


def _facts_in(path: Path) -> Facts:
    if kind_of(str(path)) is Kind.VIDEO:
        from goed_desktop.media.metadata.video_tags import video_facts

        # Older cameras keep a video's EXIF in a thumbnail beside it.
        thumbnails = filter(Path.is_file, map(path.with_suffix, (".THM", ".thm")))
        return fields.merged([*map(embedded_facts, islice(thumbnails, 1)), video_facts(path)])
    blocks = read_blocks(path, _EXIF_KEYS)
    exif = _exif_facts(blocks.tags) if blocks.tags else Facts()
    iptc = _iptc_facts(blocks.tags) if blocks.tags else Facts()
    xmp = xmp_facts(blocks.xmp) if blocks.xmp else Facts()
    facts = fields.merged([xmp, iptc, exif])
    # XMP's copy of the position is rounded, and goes stale when a tool corrects only the EXIF.
    return replace(facts, position=exif.position or xmp.position)


def _exif_facts(tags: _Tags) -> Facts:
    def values(name: str) -> list[str]:
        return [value for group in TAGS for value in tags.get(f"Exif.{group}.{name}", ())]

    return Exif(values).facts()


def _iptc_facts(tags: _Tags) -> Facts:
    def every(name: str) -> list[str]:
        return tags.get(f"Iptc.Application2.{name}", [""])

    def tag(name: str) -> str:
        return every(name)[0]

    created = f"{tag('DateCreated')} {tag('TimeCreated')}"
    digitised = f"{tag('DigitizationDate')} {tag('DigitizationTime')}"
    return Facts(
        dates=dates(DateSource.DESCRIPTION, created) + dates(DateSource.DIGITISED, digitised),
        location=fields.location(
            tag("SubLocation"),
            tag("City"),
            tag("ProvinceState"),
            tag("CountryName") or tag("CountryCode"),
        ),
        title=fields.prose(tag("ObjectName"), tag("Headline")),
        caption=fields.prose(tag("Caption")),
        keywords=fields.names(every("Keywords")),
    )
