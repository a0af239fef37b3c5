"""What particular pages need worked out: their forms, rows and wording."""
