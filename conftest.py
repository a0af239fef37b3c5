from hypothesis import HealthCheck, settings

# Seeded, and free of timing, so that a busy machine gets the same verdict.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
