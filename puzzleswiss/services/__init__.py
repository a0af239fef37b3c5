"""What people do. Only these modules commit."""
