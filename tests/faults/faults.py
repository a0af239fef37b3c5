"""What can go wrong in the middle of a contest. Each takes a deployment and a Random."""

import struct
import time
from contextlib import contextmanager

from tests.faults.launcher import CLOCK_ERROR, DELIVER_TWICE, DIE_IN_MID_JOB
from tests.servers import wait_until


def kill_web(site, rng):
    site.web.kill()
    _last_a_while(rng)


def kill_one_web_process(site, rng):
    rng.choice(site.web.family[1:]).kill()


def kill_worker_in_mid_job(site, rng):
    """It needs a round still to be paired, so it can only come first."""
    (site.web.data_dir / DIE_IN_MID_JOB).touch()
    wait_until(lambda: not all(worker.is_running for worker in site.workers or [site.web]))


def deliver_jobs_twice(site, rng):
    (site.web.data_dir / DELIVER_TWICE).touch()


def flush_redis(site, rng):
    for _ in range(40):  # again and again, so as to catch jobs in the queue
        site.redis.flush()
        time.sleep(rng.uniform(0, 0.15))


def restart_redis(site, rng):
    site.redis.kill()
    _last_a_while(rng)


def restart_postgres(site, rng):
    site.postgres.stop()
    _last_a_while(rng)


def kill_postgres(site, rng):
    site.postgres.kill()
    _last_a_while(rng)


def freeze(site, rng):
    processes = [each for process in (site.web, *site.workers) for each in process.family]
    for process in processes:
        process.suspend()
    time.sleep(rng.uniform(3.5, 7))
    for process in processes:
        process.resume()


def change_clock(site, rng):
    for seconds in (rng.choice([-3600, -20, 20, 3600]), 0):
        with (site.web.data_dir / CLOCK_ERROR).open("r+b") as file:
            file.write(struct.pack("q", seconds))
        _last_a_while(rng)


def fill_disk(site, rng):
    with full_disk(site):
        _last_a_while(rng)


@contextmanager
def full_disk(site):
    writers = [site.postgres] if site.postgres else [site.web, *site.workers]
    for process in writers:
        process.limit_file_size(0)
    yield
    for process in writers:
        process.limit_file_size("unlimited")
    if site.postgres:  # it shuts itself down when it cannot write its log
        site.postgres.kill()


def _last_a_while(rng):
    time.sleep(rng.uniform(0.5, 3))


_ANYWHERE = [kill_web, kill_worker_in_mid_job, deliver_jobs_twice, fill_disk, freeze, change_clock]
_WITH_REDIS = [*_ANYWHERE, flush_redis, restart_redis]
FAULTS = {
    "laptop": _ANYWHERE,
    "redis": _WITH_REDIS,
    "final": [*_WITH_REDIS, kill_one_web_process, restart_postgres, kill_postgres],
}
