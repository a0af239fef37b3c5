"""Live Swiss-system puzzle contests for schools."""
