"""Themes, and the colours that views ask for by name."""

from functools import lru_cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

# Every colour is one of the standard 256, which is all that SSH usually offers.
DARK = Theme(
    name="explorer",
    primary="#5fafff",
    secondary="#d787ff",
    accent="#ffd700",
    success="#5fd75f",
    warning="#ffaf5f",
    error="#ff5f5f",
    foreground="#e4e4e4",
    background="#121212",
    surface="#1c1c1c",
    panel="#303030",
)
LIGHT = Theme(
    name="explorer-light",
    primary="#005faf",
    secondary="#8700af",
    accent="#af5f00",
    success="#008700",
    warning="#875f00",
    error="#d70000",
    foreground="#262626",
    background="#ffffff",
    surface="#eeeeee",
    panel="#dadada",
    dark=False,
)
SIXTEEN = Theme(
    name="explorer-16",
    primary="#55ffff",
    secondary="#ff55ff",
    accent="#ffff55",
    success="#55ff55",
    warning="#ffff55",
    error="#ff5555",
    foreground="#ffffff",
    background="#000000",
    surface="#000000",
    panel="#0000aa",
    variables={"block-cursor-foreground": "#000000", "text-muted": "#aaaaaa", "border-blurred": "#aaaaaa"},
)
THEMES = (DARK, LIGHT, SIXTEEN)

DARK_HEAT = ("#00005f", "#000087", "#0000af", "#005faf", "#0087af", "#00afaf")
LIGHT_HEAT = ("#ffffd7", "#d7ffd7", "#afffd7", "#87d7d7", "#5fd7ff", "#5fafff")
SIXTEEN_HEAT = ("#000000", "#0000aa", "#0000aa", "#5555ff", "#5555ff", "#00aaaa")


class Ink:
    """Turns a role such as "bold accent on heat3" into a style."""

    def __init__(self, theme: Theme) -> None:
        base = DARK if theme.dark else LIGHT

        def colour(name: str) -> Color:
            return Color.parse(getattr(theme, name) or getattr(base, name))

        def grey(share: float) -> str:
            return colour("background").blend(colour("foreground"), share).hex

        names = ("primary", "secondary", "accent", "success", "warning", "error", "background", "panel")
        self._colours = {name: colour(name).hex for name in names}
        self._colours |= {"text": grey(1), "muted": grey(0.62), "faint": grey(0.33), "wall": grey(0.36)}
        self._colours |= {"floor0": grey(0.05), "floor1": grey(0.1), "white": "#ffffff", "black": "#000000"}
        self._colours |= {"goal": "#00af5f", "pit": "#af0000", "mud": "#875f00", "door": "#af5f00"}
        self._colours |= {"teal": "#00d7af" if theme.dark else "#008787"}
        heat = DARK_HEAT if theme.dark else LIGHT_HEAT
        self._colours |= {"water": "#005f87", "foam": "#afffff", "lava": "#d75f00", "flame": "#ffd75f"}
        ice = ("#005f5f", "#005f87") if theme.dark else ("#d7ffff", "#afd7ff")
        self._colours |= {"ice0": ice[0], "ice1": ice[1], "title": self._colours["primary"]}
        self._colours |= dict.fromkeys(("band", "band-ink"), self._colours["panel"])
        self._colours["trail"] = "#87875f" if theme.dark else "#d7af87"
        self._colours |= {"fading": "#af5fd7", "faded": "#875faf"}
        if theme is SIXTEEN:
            heat = SIXTEEN_HEAT
            self._colours |= {"fading": "#aa00aa", "faded": "#555555"}
            self._colours |= {"muted": "#aaaaaa", "faint": "#aaaaaa", "wall": "#555555", "teal": "#00aaaa"}
            self._colours |= {"title": "#ffffff", "trail": "#aa5500", "ice0": "#000000", "ice1": "#000000"}
            self._colours |= {"band": "#000000", "band-ink": "#555555"}
            self._colours |= {"water": "#0000aa", "foam": "#ffffff", "lava": "#aa0000", "flame": "#ffff55"}
            self._colours |= {"floor0": "#000000", "floor1": "#000000", "goal": "#00aa00", "mud": "#aa5500"}
        self._colours["ice"] = self._colours["ice0"]
        self._colours |= {f"heat{level}": shade for level, shade in enumerate(heat)}
        self._colours |= {f"heat{level}-ink": grey(1) for level in range(len(heat))} | {
            "heat5-ink": "#000000"
        }
        self.style = lru_cache(maxsize=None)(self._style)

    def _style(self, role: str) -> Style:
        return Style.parse(
            " ".join(self._colours.get(word, word) for word in f"text on background {role}".split())
        )
