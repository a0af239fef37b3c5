"""The facts of each game, as ``puzzleswiss sgf show --json`` prints them."""

from collections.abc import Sequence
from typing import Any

from puzzleswiss.go.problems import Problem, find_problems, looks_like_problem
from puzzleswiss.go.tree import Game


def summarise(games: Sequence[Game]) -> list[dict[str, Any]]:
    problems: dict[Game, list[Problem]] = {game: [] for game in games}
    for problem in find_problems(games):
        problems[problem.game].append(problem)
    return [_game_facts(game) | _problem_facts(problems[game]) for game in games]


def _game_facts(game: Game) -> dict[str, Any]:
    line = game.main_line()
    moves = [move for node in line for move in node.moves]
    return {
        "id": game.id,
        "size": list(game.size),
        "main_line_moves": len(moves),
        "main_line_passes": sum(not move.point and not move.is_off_board for move in moves),
        "leaves": game.variations,
        "nodes": sum(1 for _ in game.root.walk()),
        "captures": line[-1].captures,
        "final_board": line[-1].board.rows(),
        **{name: game.properties[name] for name in ("PB", "PW") if name in game.properties},
        "warnings": [str(warning) for warning in game.warnings],
    }


def _problem_facts(problems: list[Problem]) -> dict[str, Any]:
    first = problems[0]
    if not looks_like_problem(first):
        return {}
    facts: dict[str, Any]
    if len(problems) > 1 and first.node not in problems[-1].node.ancestry():
        facts = {"to_move": None, "correct_first_moves": None, "problems_in_book": len(problems)}
    else:
        facts = {
            "to_move": first.to_move,
            "convention": first.convention,
            "first_moves": first.first_moves,
            "correct_first_moves": first.correct_first_moves,
        }
    return {"problem": facts}
