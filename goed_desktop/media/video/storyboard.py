"""When a video's moments are."""

import bisect
from dataclasses import dataclass


@dataclass(frozen=True)
class Storyboard:
    """A video's moments, as far as it has been sampled. Times are in seconds."""

    times: tuple[float, ...] = ()
    spans: tuple[tuple[float, int], ...] = ()
    """When each stretch starts, and the moment that shows it. A view that returns has several."""
    reached: float = -1
    is_complete: bool = False

    def moment_at(self, time: float) -> int:
        return self.spans[max(0, bisect.bisect(self.spans, (time, len(self.times))) - 1)][1]
