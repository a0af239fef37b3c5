"""Battleships: hide a fleet of straight ships, with so many of their cells in each line."""

from puzzleswiss.genres.battleships.genre import Battleships

__all__ = ["Battleships"]
