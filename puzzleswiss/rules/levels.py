"""How quick a pupil is, from their times against each puzzle's estimated time.

Their *slowness* is the log of time over estimate: a part for all genres, plus one for each. Every
attempt moves a normal belief about both, as in a Kalman filter.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import erfc, exp, log, pi, sqrt
from typing import NamedTuple

# These are guesses, in units of slowness. No children's times stand behind them.
#: Standard deviations: among pupils, among one pupil's genres, and from one attempt to the next.
PUPILS, GENRES, LUCK = 0.6, 0.2, 0.3
#: How far a pupil may change with each attempt. It lets old ones fade.
DRIFT = 0.03
#: The chance that a time outside a round includes time away, and how thinly such times spread.
AWAY, AWAY_DENSITY = 0.25, 0.3
HINTED_WEIGHT = 0.5
#: Level 1 takes this many times the estimate, and each level is this much quicker than the last.
FIRST_LEVEL, LEVEL_STEP = 16, 1.2


class Observation(NamedTuple):
    genre: str
    estimate_ms: float
    #: The solving time, or else how long the pupil had.
    ms: float
    is_solved: bool
    had_hints: bool = False
    #: Outside a round nobody knows whether the pupil was at the puzzle all the time.
    is_timed: bool = True
    at: int = 0


class Belief(NamedTuple):
    mean: float
    variance: float

    @property
    def level(self) -> float:
        return max(1, 1 + (log(FIRST_LEVEL) - self.mean) / log(LEVEL_STEP))

    @property
    def proven_level(self) -> float:
        """The level that they have at least, in all likelihood."""
        return Belief(self.mean + sqrt(self.variance), 0).level

    def chance(self, estimate_ms: float, within_ms: float) -> float:
        """Of solving such a puzzle in this time, with no hint."""
        return _below((log(within_ms / estimate_ms) - self.mean) / sqrt(self.variance + LUCK**2))


_NEW_GENRE = Belief(0, GENRES**2)


@dataclass
class Speed:
    overall: Belief
    offsets: dict[str, Belief] = field(default_factory=dict)
    attempts: int = 0

    @classmethod
    def of(cls, observations: Iterable[Observation], pace: float) -> "Speed":
        """Oldest first. ``pace`` is the time over estimate to expect of an unknown pupil."""
        speed = cls(Belief(log(pace), PUPILS**2))
        for observation in observations:
            speed.learn(observation)
        return speed

    def at(self, genre: str) -> Belief:
        offset = self.offsets.get(genre, _NEW_GENRE)
        return Belief(self.overall.mean + offset.mean, self.overall.variance + offset.variance)

    def learn(self, seen: Observation) -> None:
        mean, variance = self.at(seen.genre)
        spread = sqrt(variance + LUCK**2)
        # One freak time, such as a slip in a correction, must not undo a term's evidence.
        z = max(-3, min(3, (log(max(1, seen.ms) / seen.estimate_ms) - mean) / spread))
        if seen.is_solved and not seen.had_hints:
            pull, shrink = z, 1.0
            if_present, if_away = _density(z) / spread, AWAY_DENSITY * _below(z)
        else:  # alone, they would have been slower than this
            pull = _density(z) / _below(-z)
            shrink = pull * (pull - z)
            if_present, if_away = _below(-z), 1.0
        weight = HINTED_WEIGHT if seen.had_hints else 1.0
        if not seen.is_timed:
            weight *= (1 - AWAY) * if_present / ((1 - AWAY) * if_present + AWAY * if_away)

        def moved(part: Belief) -> Belief:
            gain = part.variance / spread
            left = part.variance - weight * shrink * gain**2
            return Belief(part.mean + weight * pull * gain, left + DRIFT**2)

        self.overall = moved(self.overall)
        self.offsets[seen.genre] = moved(self.offsets.get(seen.genre, _NEW_GENRE))
        self.attempts += 1


class Growth(NamedTuple):
    speed: Speed
    #: The time of each attempt, and the overall level after it.
    trend: list[tuple[int, float]]
    #: By genre, the greatest climb so far. No bad day takes it away.
    gained: dict[str, float]


def growth(observations: Iterable[Observation], pace: float) -> Growth:
    grown, lowest = Growth(Speed.of((), pace), [], {}), dict[str, float]()
    for seen in observations:
        genre = seen.genre
        lowest.setdefault(genre, grown.speed.at(genre).proven_level)
        grown.speed.learn(seen)
        level = grown.speed.at(genre).proven_level
        lowest[genre] = min(lowest[genre], level)
        climb = level - lowest[genre] if seen.is_solved else 0
        grown.gained[genre] = max(grown.gained.get(genre, 0), climb)
        grown.trend.append((seen.at, grown.speed.overall.level))
    return grown


def _density(z: float) -> float:
    return exp(-z * z / 2) / sqrt(2 * pi)


def _below(z: float) -> float:
    return erfc(-z / sqrt(2)) / 2
