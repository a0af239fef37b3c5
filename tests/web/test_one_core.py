import pytest

from puzzleswiss.web.servers.one_core import roomiest


@pytest.mark.parametrize(
    ("core", "own_use", "use", "chosen"),
    [
        (None, 0, {2: 60, 3: 10}, 3),
        (0, 95, {0: 100, 1: 20}, 0),  # it is the server that fills this core
        (0, 50, {0: 100, 1: 20}, 1),  # another process has chosen the same
        (0, 20, {0: 30, 1: 0}, 0),
        (0, 10, {0: 100, 1: 100}, None),  # it would be stuck behind whatever shares its core
        (None, 100, {0: 70, 1: 60}, 1),
    ],
)
def test_a_server_moves_only_to_a_core_with_clearly_more_room(core, own_use, use, chosen):
    assert roomiest(core, own_use, use) == chosen
