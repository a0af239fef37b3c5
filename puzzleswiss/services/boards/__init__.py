"""Chess and Go tournaments: `puzzleswiss.fide`, kept in the database."""
