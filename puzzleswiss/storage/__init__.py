"""The database as a whole: its schema, copies, backups and restoring."""
