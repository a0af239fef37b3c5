"""Handing over, erasing and forgetting personal data."""
