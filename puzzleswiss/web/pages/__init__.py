"""One blueprint, ``bp``, per module. Its templates are in the folder of the same name."""
