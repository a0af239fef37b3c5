"""Priority. Each lane has a queue and threads of its own, so nothing slow stands before a Check."""

from collections.abc import Callable
from typing import Literal, TypeVar

Lane = Literal[
    "check", "start", "save", "news", "poll", "join", "password", "upload", "leisure", "other"
]

#: Few threads are quicker than many, since they take turns at the interpreter. A lane that
#: writes has enough to keep it busy while the others wait for the disk.
THREADS: dict[Lane, int] = {
    "check": 3,
    "start": 3,
    "save": 2,
    "news": 1,  # the play page's polls, once ``held_polls`` has let them through
    "poll": 1,
    "join": 1,
    "password": 1,
    "upload": 1,
    "leisure": 2,
    "other": 4,
}

#: While a request waits in one of these, the other lanes begin nothing new, for a time.
URGENT: tuple[Lane, ...] = ("check", "start")

View = TypeVar("View", bound=Callable[..., object])


def lane(name: Lane, post: Lane | None = None) -> Callable[[View], View]:
    """Take a view out of the lane "other". Put it directly under the route."""

    def mark(view: View) -> View:
        vars(view)["lanes"] = {"GET": name, "POST": post or name}
        return view

    return mark


def lane_of(view: object, method: str, is_large: bool = False) -> Lane:
    lanes: dict[str, Lane] = getattr(view, "lanes", {})
    return lanes.get(method, "upload" if is_large else "other")
