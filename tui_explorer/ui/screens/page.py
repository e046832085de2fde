"""What all full screens share: the bars, the commands, and redrawing after each."""

import inspect
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from tui_explorer import files
from tui_explorer.errors import ExplorerError
from tui_explorer.play.session import Session
from tui_explorer.progress import Cancelled
from tui_explorer.sheets import Sheet
from tui_explorer.storage.scorebook import storable
from tui_explorer.text import plain
from tui_explorer.ui import commands
from tui_explorer.ui.commands import Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.dialog import Dialog, Notice
from tui_explorer.ui.views.bars import KeyBar, TitleBar
from tui_explorer.ui.views.canvas import Lines, View

if TYPE_CHECKING:
    from tui_explorer.ui.app import ExplorerApp

Answer = TypeVar("Answer")


class Page(Screen[None]):
    OFFERS: ClassVar[tuple[Command, ...]] = ()  # in the footer's order
    LEAVE: ClassVar[Command] = commands.BACK
    ABOUT: ClassVar[str] = ""  # the top of its help

    def __init_subclass__(cls) -> None:
        offered = (*cls.OFFERS, *commands.EVERYWHERE, cls.LEAVE)
        cls.BINDINGS = [Binding(each.keys, f"do('{each.name}')") for each in offered if each.keys]
        if any(each.name == "move" for each in offered):
            cls.BINDINGS += [
                Binding(keys, f"do('move', {way})") for way, keys in enumerate(commands.DIRECTIONS)
            ]
        super().__init_subclass__(inherit_bindings=False)

    def __init__(self) -> None:
        super().__init__()
        self.explorer = cast("ExplorerApp", self.app)  # unlike `app`, it outlives the screen, as its work may
        self.message = ""  # shown until the next command
        self._panes: dict[str | None, Pane] = {}
        self._cpu = self.session.player.limits.cpu

    @property
    def session(self) -> Session:
        return self.explorer.session

    # What a screen fills in.

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, f"seed {self.session.seed}"))

    def advice(self) -> str:
        """The line above the footer, when there is no message."""
        return ""

    def footer(self) -> list[Command]:
        return [each for each in self.offered() if each.keys or each.name == "move"]

    def offered(self) -> list[Command]:
        player = self.session.player
        absent = {"export": player.limits.hosted, "lab": not player.enrolment}
        return [each for each in self.OFFERS if not absent.get(each.name)]

    @property
    def shows_answer(self) -> bool:
        """Whether the solver's answer to the session's level is in sight."""
        return False

    def session_opened(self) -> None:
        """Called for the first level, and after each change of level."""

    def put_away(self) -> None:
        """Save what a hang-up would lose."""

    # What every screen does.

    def compose(self) -> ComposeResult:
        yield Pane("title", classes="bar")
        yield from self.body()
        yield Pane("message", classes="bar")
        yield Pane("keys", classes="bar")

    def on_mount(self) -> None:
        self._panes = {pane.id: pane for pane in self.query(Pane)}
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def show(self, pane: str, view: View, title: str = "") -> None:
        self._panes[pane].show(view, title)

    def redraw(self) -> None:
        if not self._panes or not self.is_attached:
            return
        if self.shows_answer:
            self.session.saw_answer(self.session.level)
        self.draw()
        keys = [
            ((each.key_names or ["←↑↓→"])[0], each.title)
            for each in (*self.footer(), commands.HELP, self.LEAVE)
        ]
        self.show("title", self.heading())
        self.show(
            "message", Lines([[(self.message, "accent") if self.message else (self.advice(), ""), ("", "")]])
        )
        self.show("keys", KeyBar(tuple(keys)))

    def action_do(self, name: str, *arguments: int) -> None:
        # Keys typed ahead may arrive after the screen, or the app, has been left.
        if self.is_current and self.app.screen is self and not self.explorer.is_leaving:
            self.attempt(partial(self._obey, name, *arguments))

    def _obey(self, name: str, *arguments: int) -> None:
        self.message = ""
        command = next((each for each in self.OFFERS if each.name == name), None)
        if command and command not in self.offered():
            return
        if command and command.spoils and (reason := self.session.secret):
            self.message = reason
        else:
            getattr(self, f"do_{name}")(*arguments)

    def heartbeat(self, share: float) -> None:
        """The Progress for this screen's background work: it ends with the screen, and shares the CPU."""
        if not self.is_attached:
            raise Cancelled
        self._cpu.rest()

    def attempt(self, deed: Callable[[], object]) -> None:
        try:
            deed()
        except ExplorerError as error:
            if len(str(error)) < self.size.width - 1:
                self.message = error.sentence
            else:
                self.explorer.complain(error.sentence)
        self.redraw()

    def ask(self, dialog: Dialog[Answer], then: Callable[[Answer], object]) -> None:
        def answered(answer: Answer | None) -> None:
            if answer is not None:
                self.attempt(partial(then, answer))

        self.app.push_screen(dialog, answered)

    def show_command(self, command_for: Callable[[str], str]) -> None:
        """`command_for` makes the command from the level's name."""
        player, level = self.session.player, self.session.level
        command = command_for(name := player.command_line_name(level))
        text = f"This repeats the whole run, number for number:\n\n{command}"
        if player.limits.hosted and name != level.id:
            text += f"\n\nIt needs a copy of {name}, which your instructor has."
        self.app.copy_to_clipboard(storable(command))
        self.app.push_screen(Notice("Repeat this run", storable(text)))

    def export(self, **sheets: Sheet) -> None:
        def write() -> str:
            folder, stamp = (
                files.make_folder(self.session.player.home.exports),
                f"{datetime.now():%Y%m%d-%H%M%S}",
            )
            paths = [folder / f"{stamp}-{name}.csv" for name in sheets]
            for path, sheet in zip(paths, sheets.values(), strict=True):
                sheet.save(path)
            return "\n\n".join(plain(str(path), limit=1000) for path in paths)

        self.explorer.in_background(write, lambda paths: self.explorer.push_screen(Notice("Exported", paths)))

    def _usable(self) -> list[Command]:
        offered = [each for each in self.offered() if not (each.spoils and self.session.secret)]
        return [*offered, *commands.EVERYWHERE, self.LEAVE]

    def do_help(self) -> None:
        keys = [
            (" ".join(each.key_names) or ("←↑↓→" if each.name == "move" else ""), each.title, each.help)
            for each in self._usable()
        ]
        self.app.push_screen(Notice("Help", inspect.cleandoc(self.ABOUT), keys))

    def do_palette(self) -> None:
        from tui_explorer.ui.screens.palette import Item, Palette

        listed = [each for each in self._usable() if each.name not in ("move", "palette")]
        items = [Item(each.name, each.title, each.help, "".join(each.key_names[:1])) for each in listed]
        self.ask(Palette("Commands", items), self._obey)

    def do_theme(self) -> None:
        from tui_explorer.ui.screens.palette import Item, Palette

        themes = sorted(
            self.app.available_themes.values(), key=lambda theme: not theme.name.startswith("explorer")
        )
        items = [Item(theme.name, theme.name, " dark" if theme.dark else " light") for theme in themes]
        self.ask(Palette("Themes", items), partial(setattr, self.app, "theme"))

    def do_ascii(self) -> None:
        self.explorer.ascii.enabled = not self.explorer.ascii.enabled
        self.session.player.prefer(ascii=self.explorer.ascii.enabled)
        for screen in self.app.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh()

    def do_back(self) -> None:
        if len(self.explorer.pages()) > 1:
            self.dismiss()
        else:
            self.explorer.leave()

    def do_quit(self) -> None:
        self.do_back()
