"""An event between schools."""
