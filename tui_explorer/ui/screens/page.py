"""What all full screens share: the bars, the commands, and redrawing after each."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from tui_explorer import files
from tui_explorer.play.session import Session
from tui_explorer.progress import Progress
from tui_explorer.sheets import Sheet
from tui_explorer.storage.scorebook import storable
from tui_explorer.text import plain
from tui_explorer.ui import commands
from tui_explorer.ui.app import BasePage, ExplorerApp
from tui_explorer.ui.commands import Command
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.presenters.base import Presenter
from tui_explorer.ui.screens.dialog import Dialog, Notice
from tui_explorer.ui.views.bars import KeyBar, TitleBar
from tui_explorer.ui.views.canvas import Lines, View

Answer = TypeVar("Answer")


class Page(BasePage):
    PANES: ClassVar[tuple[str, ...]] = ("board side", "main aside")  # their ids, row by row
    OFFERS: ClassVar[tuple[Command, ...]] = ()  # in the footer's order
    LEAVE: ClassVar[Command] = commands.BACK
    ABOUT: ClassVar[str] = ""  # the top of its help
    _actions: ClassVar[dict[str, str]] = {}  # by key
    _spoilers: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        offered = (*cls.OFFERS, *commands.EVERYWHERE, cls.LEAVE)
        cls.BINDINGS = [*vars(cls).get("BINDINGS", []), *(key for each in offered for key in each.bindings)]
        cls._actions = {each.key: each.action for each in reversed([*Binding.make_bindings(cls.BINDINGS)])}
        cls._spoilers = frozenset(each.name for each in cls.OFFERS if each.spoils)
        super().__init_subclass__(inherit_bindings=False)

    def __init__(self) -> None:
        super().__init__()
        self.explorer = cast(ExplorerApp, self.app)  # unlike `app`, it outlives the screen, as its work may
        self.jobs = self.explorer.jobs_for(self)
        self._panes: dict[str | None, Pane] = {}

    @property
    def session(self) -> Session:
        return self.explorer.session

    @property
    def presenter(self) -> Presenter:
        return presenter_for(self.session.level)

    # What a screen fills in.

    def body(self) -> ComposeResult:
        places = ("upper", "lower") if len(self.PANES) > 1 else (None,)
        for row, place in zip(self.PANES, places, strict=True):
            yield Horizontal(*map(Pane, row.split()), id=place) if " " in row else Pane(row)

    def draw(self) -> None:
        raise NotImplementedError

    def heading(self) -> TitleBar:
        return TitleBar((self.session.level.name, f"seed {self.session.seed}"))

    def hint(self) -> str:
        """The line above the footer, when there is no message."""
        return ""

    def footer(self) -> list[Command]:
        return [each for each in self.OFFERS if self.check_action(each.name, ()) is not False]

    @property
    def shows_answer(self) -> bool:
        """Whether the solver's answer to the session's level is in sight."""
        return False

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
        is_last = self.LEAVE is commands.BACK and self.explorer.pages() == [self]
        leave = self.LEAVE._replace(title="Quit") if is_last else self.LEAVE
        always = [each for each in (commands.HOME, commands.HELP, leave) if self.check_action(each.name, ())]
        keys = [(each.key_names[0], each.title) for each in (*self.footer(), *always)]
        badges = {"instructor is watching": self.explorer.is_watched, "hand up": self.explorer.has_hand_up}
        self.show("title", replace(self.heading(), badge=" · ".join(filter(badges.get, badges))))
        message = (self.message, "accent") if self.message else (self.hint(), "")
        self.show("message", Lines([[message, ("", "")]]))
        self.show("keys", KeyBar(tuple(keys), kept=len(always)))

    def bound_to(self, key: str) -> str | None:
        return self._actions.get(key)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """False if this player never has the command, and None while it would give a secret away."""
        player = self.session.player
        lacks = {
            "export": player.limits.hosted,
            "output": not player.learner,
            "lab": not player.enrolment,
            "hand": not (player.enrolment and player.enrolment.classroom and player.enrolment.name),
            "home": not self.explorer.landmarks,
        }
        if lacks.get(action):
            return False
        return None if action in self._spoilers and self.session.secret else True

    def refused(self, action: str) -> None:
        if any(each.action == action and self.check_action(each.name, ()) is None for each in self.OFFERS):
            self.message = self.session.secret

    def ask(self, dialog: Dialog[Answer], then: Callable[[Answer], object]) -> None:
        def answered(answer: Answer | None) -> None:
            if answer is not None:
                with self.attempt():
                    then(answer)

        self.app.push_screen(dialog, answered)

    def show_command(self, command_for: Callable[[str], str]) -> None:
        """`command_for` makes the command from the level's name."""
        player, level = self.session.player, self.session.level
        command = command_for(name := player.levels.command_line_name(level))
        text = f"This repeats the whole run, number for number:\n\n{command}"
        if player.limits.hosted and name != level.id:
            text += f"\n\nIt needs a copy of {name}, which your instructor has."
        self.app.copy_to_clipboard(storable(command))
        self.app.push_screen(Notice("Repeat this run", storable(text)))

    def export(self, **sheets: Sheet) -> None:
        def write(progress: Progress) -> str:
            folder = files.make_folder(self.session.player.home.exports)
            stamp = f"{datetime.now():%Y%m%d-%H%M%S}"
            paths = [folder / f"{stamp}-{name}.csv" for name in sheets]
            for path, sheet in zip(paths, sheets.values(), strict=True):
                sheet.save(path)
            return "\n\n".join(plain(str(path), limit=1000) for path in paths)

        self.explorer.jobs.start(write, lambda paths: self.explorer.push_screen(Notice("Exported", paths)))

    def _usable(self) -> list[Command]:
        listed = (*self.OFFERS, *commands.EVERYWHERE, self.LEAVE)
        return [each for each in listed if self.check_action(each.name, ())]

    def action_help(self) -> None:
        keys = [(" ".join(each.key_names), each.title, each.help) for each in self._usable()]
        self.app.push_screen(Notice("Help", inspect.cleandoc(self.ABOUT), keys))

    def action_palette(self) -> None:
        from tui_explorer.ui.screens.palette import Item, Palette

        listed = [
            each for each in self._usable() if each.keys not in (commands.ARROWS, commands.PALETTE.keys)
        ]
        items = [Item(each.action, each.title, each.help, "".join(each.key_names[:1])) for each in listed]
        self.app.push_screen(Palette("Commands", items), self._run_chosen)

    async def _run_chosen(self, action: str | None) -> None:
        if action:
            await self.run_action(action)

    def action_theme(self) -> None:
        from tui_explorer.ui.screens.palette import Item, Palette

        themes = sorted(self.app.available_themes.values(), key=lambda each: "explorer" not in each.name)
        items = [Item(theme.name, theme.name, " dark" if theme.dark else " light") for theme in themes]
        self.ask(Palette("Themes", items), partial(setattr, self.app, "theme"))

    def action_ascii(self) -> None:
        self.explorer.use_ascii(not self.explorer.ascii.enabled)
        self.session.player.prefer(ascii=self.explorer.ascii.enabled)

    def action_hand(self) -> None:
        enrolment, is_up = self.session.player.enrolment, not self.explorer.has_hand_up
        assert enrolment and enrolment.classroom
        with files.reporting("write", hand := enrolment.classroom.hand(enrolment.name)):
            files.make_folder(hand.parent)
            hand.touch() if is_up else hand.unlink(missing_ok=True)
        self.explorer.has_hand_up = is_up

    def action_home(self) -> None:
        assert self.explorer.landmarks
        self.put_away()
        self.app.push_screen(self.explorer.landmarks.home())

    def action_leave(self) -> None:
        if len(self.explorer.pages()) > 1:
            self.dismiss()
        else:
            self.explorer.leave()


class Part:
    """A piece of a page, with state and actions of its own. Commands name the attribute that holds it."""

    def __init__(self, page: Page) -> None:
        self.page, self.check_action = page, page.check_action

    @property
    def session(self) -> Session:
        return self.page.session
