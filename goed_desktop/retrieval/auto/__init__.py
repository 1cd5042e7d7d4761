"""The default method, and the cut-off that all methods share.

A photo is its whole vector and its regions, centred on the library's mean. Its chance of being a
match is a pure function of the marks, and each step explains itself in its own module:

1. `prior` and `guesses` say what the user probably has in mind.
2. `regression` corrects that by the marks, and scores the whole library.
3. `pool`, `feedback` and `blend` look closer at the best photos. `looks` runs these three steps.
4. `written` and `without` add written words and words to avoid, which `posterior` combines.
5. `count` and `extent` estimate where the matches end.
6. `questions` asks about that end, and `cut_off` draws the line there.
"""

from goed_desktop.retrieval.auto.cut_off import estimate
from goed_desktop.retrieval.auto.doubts import doubted
from goed_desktop.retrieval.auto.outline import outline
from goed_desktop.retrieval.auto.posterior import Posterior, posterior_of, rank
from goed_desktop.retrieval.auto.questions import select

__all__ = ["Posterior", "doubted", "estimate", "outline", "posterior_of", "rank", "select"]
