"""How quick a pupil is, from their times against each puzzle's estimated time.

Their *slowness* is the log of time over estimate: a part for all genres, plus one for each. Every
attempt moves a normal belief about both, as in a Kalman filter.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import erfc, exp, inf, log, pi, sqrt
from statistics import NormalDist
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
#: Before this many attempts, a change of level is mostly luck.
SETTLED = 5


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

    def longest_ms(self, within_ms: float, chance: float) -> float:
        """The estimate of a puzzle that they solve in this time with this chance, and no hint."""
        slowness = NormalDist(self.mean, sqrt(self.variance + LUCK**2))
        return within_ms / exp(slowness.inv_cdf(chance))


_NEW_GENRE = Belief(0, GENRES**2)


@dataclass
class Speed:
    overall: Belief
    offsets: dict[str, Belief] = field(default_factory=dict)
    attempts: int = 0
    has_solved: bool = False

    @classmethod
    def of(cls, observations: Iterable[Observation], pace: float) -> "Speed":
        """Oldest first. ``pace`` is the time over estimate to expect of an unknown pupil."""
        speed = cls(Belief(log(pace), PUPILS**2))
        for observation in observations:
            speed.learn(observation)
        return speed

    @property
    def level(self) -> float:
        """Over the genres that they have played."""
        offset = sum(each.mean for each in self.offsets.values()) / max(1, len(self.offsets))
        return Belief(self.overall.mean + offset, 0).level

    def at(self, genre: str) -> Belief:
        offset = self.offsets.get(genre, _NEW_GENRE)
        return Belief(self.overall.mean + offset.mean, self.overall.variance + offset.variance)

    def learn(self, seen: Observation) -> None:
        mean, variance = self.at(seen.genre)
        spread = sqrt(variance + LUCK**2)
        surprise = (log(max(1, seen.ms) / seen.estimate_ms) - mean) / spread
        # One freak time, such as a slip in a correction, must not undo a term's evidence.
        z = max(-3, min(3, surprise))
        if seen.is_solved and not seen.had_hints:
            pull, shrink = z, 1.0
            if_present, if_away = _density(max(z, surprise)) / spread, AWAY_DENSITY * _below(z)
        else:  # alone, they would have been slower than this
            pull = _density(z) / _below(-z)
            shrink = pull * (pull - z)
            if_present, if_away = _below(-surprise), 1.0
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
        self.has_solved |= seen.is_solved


class Trend(NamedTuple):
    level: int
    #: In whole levels, where there are two points to compare.
    change: int | None
    points: list[tuple[int, float]]


class Growth(NamedTuple):
    speed: Speed
    #: The time of each attempt, and the overall level after it.
    history: list[tuple[int, float]]
    #: By genre, the greatest climb so far, or None before a solve. No bad day takes it away.
    gained: dict[str, float | None]

    @property
    def stars(self) -> dict[str, int]:
        """One for a genre's first solve, and one for each level gained."""
        return {genre: 1 + int(climb) for genre, climb in self.gained.items() if climb is not None}

    def trend(self, since: float = 0, until: float = inf) -> Trend | None:
        """From the level that they brought into this period. None if they did nothing in it."""
        so_far = [point for point in self.history if point[0] <= until]
        earlier = sum(at < since for at, _ in so_far)
        if earlier == len(so_far):
            return None
        points = so_far[max(earlier, SETTLED) - 1 :]
        change = int(points[-1][1] - points[0][1]) if len(points) > 1 else None
        return Trend(round(so_far[-1][1]), change, points)


def growth(observations: Sequence[Observation], pace: float) -> Growth:
    # Starting from their own first attempt, finding out that they are slow is not a fall.
    own_pace = exp(Speed.of(observations[:1], pace).overall.mean)
    speed, lowest = Speed.of((), own_pace), dict[str, float]()
    grown = Growth(speed, [], {})
    for seen in observations:
        speed.learn(seen)
        grown.history.append((seen.at, speed.level))
        level, best = speed.at(seen.genre).proven_level, grown.gained.setdefault(seen.genre, None)
        lowest[seen.genre] = min(lowest.get(seen.genre, level), level)
        if seen.is_solved:
            grown.gained[seen.genre] = max(best or 0, level - lowest[seen.genre])
    return grown


def _density(z: float) -> float:
    return exp(-z * z / 2) / sqrt(2 * pi)


def _below(z: float) -> float:
    return erfc(-z / sqrt(2)) / 2
