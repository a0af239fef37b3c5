"""``puzzleswiss fide``: pair, check and rank tournaments in TRF files."""

import json

import click

from puzzleswiss import fide as swiss
from puzzleswiss.cli.encoding import encoding_option
from puzzleswiss.fide.cards import MAX_ROUNDS
from puzzleswiss.fide.stated_rules import stated_tiebreaks, system_caveats, tiebreak_caveats
from puzzleswiss.fide.trf_reader import MAX_BYTES

NOT_BY_THE_RULES = 1
FAULTY_FILE = 3


class Failure(click.ClickException):
    def __init__(self, path: str, error: Exception) -> None:
        super().__init__(f"{path}: {error.strerror if isinstance(error, OSError) else error}")


class FaultyFile(Failure):
    exit_code = FAULTY_FILE


@click.group()
def fide() -> None:
    """Pair, check and rank FIDE Swiss tournaments in TRF files."""


@fide.command()
@click.argument("file")
@click.option("--rounds", type=click.IntRange(1, MAX_ROUNDS), help="In place of the file's XXR.")
@click.option("--allow-repeats", is_flag=True, help="If nothing is legal, repeat fewest games.")
@encoding_option
def pair(file: str, rounds: int | None, allow_repeats: bool, encoding: str | None) -> None:
    """Print the next round of FILE under the Dutch rules.

    First comes the number of tables, then "white black" for each, with the bye as "n 0".
    Exits with 1 if no pairing is legal, and with 3 if the file is faulty.
    """
    try:
        tournament = _read(file, encoding)
        tournament.rounds = rounds or tournament.rounds
        if tournament.rounds is None:
            raise swiss.TournamentError(
                "The planned number of rounds is missing. Add a line like XXR 7, or use --rounds."
            )
        cards = tournament.pair(allow_repeats=allow_repeats)
    except swiss.NoLegalPairingError as error:
        raise Failure(file, error) from None
    except (swiss.TournamentError, OSError) as error:
        raise FaultyFile(file, error) from None
    click.echo("\n".join([str(len(cards)), *map(_table, cards)]))


@fide.command()
@click.argument("files", nargs=-1, required=True)
@encoding_option
def check(files: tuple[str, ...], encoding: str | None) -> None:
    """Pair every round of FILES again, and report differences.

    Exits with 1 if a round differs, and with 3 if a file is faulty.
    """
    status = 0
    for file in files:
        try:
            tournament = _read(file, encoding)
            found = list(swiss.differences(tournament))
        except (swiss.TournamentError, OSError) as error:
            FaultyFile(file, error).show()
            status = FAULTY_FILE
            continue
        rounds = tournament.rounds_paired
        click.echo(f"{file}: {rounds - len(found)} of {rounds} rounds follow the rules")
        for round, recorded, expected in found:
            click.echo(f"  round {round}")
            click.echo(f"    file:  {', '.join(map(_table, recorded))}")
            click.echo(f"    rules: {', '.join(map(_table, expected)) or 'no legal pairing'}")
            status = status or NOT_BY_THE_RULES
    raise SystemExit(status)


@fide.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the terms of each sum.")
@click.option(
    "--tiebreak",
    "codes",
    multiple=True,
    type=click.Choice([tiebreak.value for tiebreak in swiss.Tiebreak], case_sensitive=False),
    help="Repeat this to give the order. By default it is the file's, or BH/C1 BH SB DE WIN.",
)
@encoding_option
def standings(file: str, as_json: bool, codes: tuple[str, ...], encoding: str | None) -> None:
    """Print the table of FILE after its last finished round."""
    try:
        tournament = _read(file, encoding)
    except (swiss.TournamentError, OSError) as error:
        raise FaultyFile(file, error) from None
    tiebreaks = [swiss.Tiebreak(code) for code in codes] or stated_tiebreaks(tournament)
    for caveat in tiebreak_caveats(tournament, tiebreaks):
        click.echo(caveat, err=True)
    rows = swiss.standings(tournament, tiebreaks)
    if tournament.rounds_finished < tournament.rounds_paired:
        click.echo(f"Round {tournament.rounds_finished + 1} is not finished or counted.", err=True)
    if as_json:
        click.echo(json.dumps([_as_json(row) for row in rows], ensure_ascii=False, indent=2))
        return
    width = max(4, *(len(row.player.name) for row in rows))
    heads = "".join(f"{head:>8}" for head in ("Points", *tiebreaks))
    click.echo(f"Place    No  {'Name':{width}}{heads}  Decided by")
    for row in rows:
        values = (row.points, *(row.tiebreaks[tiebreak].value for tiebreak in tiebreaks))
        figures = "".join(f"{value:8g}" for value in values)
        line = f"{row.place:5} {row.player.id:5}  {row.player.name:{width}}{figures}"
        click.echo(f"{line}  {row.decided_by or ''}".rstrip())


def _read(path: str, encoding: str | None) -> swiss.Tournament:
    with click.open_file(path, "rb") as file:
        tournament = swiss.read_trf(file.read(MAX_BYTES + 1), encoding=encoding)
    for caveat in system_caveats(tournament):
        click.echo(f"{path}: {caveat}", err=True)
    return tournament


def _table(card: swiss.Card) -> str:
    return f"{card.white} {card.black or 0}"


def _as_json(row: swiss.Standing) -> dict[str, object]:
    return {
        "place": row.place,
        "player": row.player.id,
        "name": row.player.name,
        "rating": row.player.rating,
        "points": row.points,
        "tiebreaks": {tiebreak: total.value for tiebreak, total in row.tiebreaks.items()},
        "decided_by": row.decided_by,
        "terms": {
            tiebreak: [
                {"round": t.entry.round, "value": t.value, "cut": t.cut} for t in total.terms
            ]
            for tiebreak, total in row.tiebreaks.items()
        },
    }
