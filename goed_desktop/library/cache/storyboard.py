"""When a video's moments are. Each is described as a photo is, under a hash of its own."""

import json
from dataclasses import astuple

import xxhash

from goed_desktop.library.catalogue import Connection
from goed_desktop.media.video.storyboard import Storyboard


def moment_hash(video: int, time: float) -> int:
    key = f"{video} {round(time * 1000)}".encode()
    return int.from_bytes(xxhash.xxh3_64_digest(key), signed=True)


def read_storyboards(db: Connection, videos: list[int]) -> dict[int, Storyboard]:
    """By the video's hash, for those that have one."""
    found = {}
    for video, text in db.execute(
        "SELECT hash, storyboard FROM storyboards WHERE hash IN (SELECT value FROM json_each(?))",
        (json.dumps(videos),),
    ):
        times, spans, *progress = json.loads(text)
        found[video] = Storyboard(tuple(times), tuple(map(tuple, spans)), *progress)
    return found


def record_storyboard(db: Connection, video: int, storyboard: Storyboard) -> None:
    db.execute("REPLACE INTO storyboards VALUES (?, ?)", (video, json.dumps(astuple(storyboard))))
    db.execute(
        "UPDATE folders SET revision = random()"
        " WHERE id IN (SELECT folder FROM files WHERE hash = ?)",
        (video,),
    )
