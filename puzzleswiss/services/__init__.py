"""What people do. Only these modules commit. Each takes the time as an argument."""
