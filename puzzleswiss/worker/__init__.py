"""The clock, which enqueues what is due, and the RQ workers, which do it."""
