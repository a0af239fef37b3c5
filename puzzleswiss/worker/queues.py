from rq import Queue

JOB_TIMEOUT_SECONDS = 300
#: A wake-up that nobody takes is dropped; the clock sends another.
WAITING_SECONDS = 60
FAILURES_KEPT_SECONDS = 86_400


def enqueue(target: Queue, job_module: str, subject_id: int) -> None:
    target.enqueue(
        f"{job_module}.run",
        subject_id,
        job_timeout=JOB_TIMEOUT_SECONDS,
        ttl=WAITING_SECONDS,
        result_ttl=0,
        failure_ttl=FAILURES_KEPT_SECONDS,
    )
