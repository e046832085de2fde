"""What a player who cannot see the map has found out."""

from tui_explorer.world.game import Game, Move
from tui_explorer.world.grid import Cell, GridLevel
from tui_explorer.world.level import Level


class Fog:
    def __init__(self, level: GridLevel) -> None:
        self.level = level
        self.known: frozenset[Cell] = frozenset()
        self.paid: frozenset[str] = frozenset()  # the tiles whose reward has been earned
        self.scores: tuple[float, ...] = ()

    @classmethod
    def over(cls, level: Level) -> "Fog | None":
        """Only a grid has a map to hide."""
        return cls(level) if isinstance(level, GridLevel) else None

    def see(self, game: Game, last: int = 0) -> None:
        """Take in a game's start and its moves, or only its last few."""
        found, paid = {self.level.cell(game.start)}, set()
        for move in game.moves[-last:]:
            touched = self._touched(move)
            found |= {self.level.cell(move.next_state), *touched}
            paid |= {self.level.rows[row][column] for row, column in self._paying(move, touched)}
        self.known, self.paid = self.known | found, self.paid | paid

    def finish(self, game: Game) -> None:
        self.see(game)
        self.scores += (game.score,)

    def _touched(self, move: Move) -> list[Cell]:
        """The wall or door that was bumped, or the cliff that was fallen off."""
        if self.level.tile(self.level.cell(move.state)).pays_on_leaving:
            return []
        ahead, landed = self.level.route(move.state, move.taken)
        return [landed] if ahead is None else [ahead, landed]

    def _paying(self, move: Move, touched: list[Cell]) -> list[Cell]:
        if self.level.was_caught(move):  # the ghost paid, in place of the tile
            return []
        if not touched:
            return [self.level.cell(move.state)]
        return [] if self.level.tile(touched[-1]).pays_on_leaving else touched[-1:]
