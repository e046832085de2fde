from tests.ui.pilot import running
from tui_explorer import train
from tui_explorer.training.run import Run
from tui_explorer.world.options import Options


async def test_one_key_takes_the_advice(player):
    async with running(player, "near-and-far") as app:
        app.session.train(Options(gamma=0.7))
        await app.finish_training()
        assert "A Take advice" in app.text and "With gamma 0.995" in app.text
        await app.press("A")
        await app.finish_training()
        assert app.session.workers.snapshot.greedy_score == 10
        assert "A Take advice" not in app.text


async def test_the_form_gives_what_the_command_line_does(player):
    async with running(player, "gems") as app:
        await app.press("T right enter")
        assert app.session.workers.settings == train("gems", algorithm="sarsa", seed=1).agent.settings
        await app.press("T down 0 . 1")
        assert "Q starts at 0," in app.text
        await app.press("enter")
        assert (
            app.session.workers.settings == train("gems", algorithm="sarsa", alpha=0.1, seed=1).agent.settings
        )
        await app.press("T ctrl+r down backspace enter")
        assert app.session.workers.settings.initial_q == 30


async def test_the_figures_are_the_real_alpha_and_the_greedy_policys_success(player):
    async with running(player, "textbook", size=(140, 40)) as app:
        app.session.train(Options(epsilon=0.1, steps=50_000))
        await app.finish_training()
        alpha = app.session.workers.snapshot.update.alpha
        assert alpha < 0.1 and f"α {alpha:.2g} " in app.text
    async with running(player, "dyna-maze") as app:
        app.session.train(Options(episodes=30, gamma=1.0, epsilon=1.0, initial_q=1.0))
        await app.finish_training()
        assert "Its policy loops, and 100%" in app.text and "success      0%" in app.text


async def test_a_trainer_that_fails_says_so(player, monkeypatch):
    async with running(player, "cliff") as app:
        monkeypatch.setattr(Run, "_train", lambda *_: bytearray(2**62))
        await app.press("t")
        await app.finish_training()
        assert "Training failed: MemoryError" in app.text
        assert not app.session.workers.snapshot.active
