"""What the closing cards and the hints claim, checked on 20 seeds where dice have a say."""

import pytest

from tests.helpers import play, state_of
from tests.missions.solutions import NEVER
from tests.stand_in import stand_in_policies
from tui_explorer.coaching.review import review_game
from tui_explorer.missions.catalogue import campaign
from tui_explorer.missions.contest import GROUNDS, contest_map, contest_on
from tui_explorer.missions.trials import ending_of, greedy_game, run_trial
from tui_explorer.planning.perfect import PerfectPlayer
from tui_explorer.progress import ignore
from tui_explorer.world.game import Game
from tui_explorer.world.options import Options

MISSIONS = {mission.id: mission for mission in campaign()}
SEEDS = range(100, 120)  # not those that missions are judged on
UP, RIGHT, DOWN, LEFT = range(4)


def mostly(claims):
    return sum(map(bool, claims)) >= 19


def trials(mission_id, level=None, **changes):
    mission = MISSIONS[mission_id]
    return [run_trial(mission.solver, mission.settings(Options.of(**changes), seed), level) for seed in SEEDS]


def endings(mission_id, **changes):
    return [ending_of(greedy_game(trial.agent)) for trial in trials(mission_id, **changes)]


def mean(values):
    return sum(values := list(values)) / len(values)


def baited(mission_id, *cells):
    attempt = MISSIONS[mission_id].attempt(0)
    for cell in cells:
        attempt.toggle(cell)
    return attempt.baited


def score(mission_id, moves):
    return play(MISSIONS[mission_id].level, moves).score


@pytest.mark.parametrize(
    ("mission_id", "answers"),
    [
        ("any-way-out", ["goal", "pit", NEVER, "pit"]),
        ("fading-prize", ["100", "12.5", "72.9", "0"]),
        ("coin-or-fortune", ["goal", "coin", "goal", "coin"]),
        ("two-minds", ["10 moves for -10", "14 moves for -14"] * 2),
        ("same-cell", ["right", "up"] * 2),
        ("paid-by-the-hour", [NEVER, "goal"] * 2),
    ],
)
def test_a_call_has_the_same_answers_whatever_the_seed(mission_id, answers):
    def answered(seed):
        attempt = MISSIONS[mission_id].attempt(seed)
        for _ in answers:
            attempt.call(0, ignore)
            attempt.go_on()
        return [reveal.answer for reveal in attempt.reveals]

    assert mostly(answered(seed) == answers for seed in SEEDS)


def test_the_thin_mud_is_worth_wading_and_the_wide_is_not():
    best = score("stuck-in-the-mud", "UURRRRRDDRRRRR")
    assert best > score("stuck-in-the-mud", "R" * 10)
    assert best > score("stuck-in-the-mud", "UURRRRRDDDDDRRRRRUUU")


def test_the_pair_of_gems_pays_only_together():
    none, one, both = (
        score("worth-the-walk", f"RRR{way}" + "R" * 7) for way in ("", "UURRLLDD", "UURRRLLLDD")
    )
    assert one < none < both
    assert score("worth-the-walk", "RRRRDDDDUUUU" + "R" * 6) < none


def test_one_walk_teaches_one_cell_and_replay_teaches_them_all():
    def known(attempt):
        return int((attempt.run.q.max(axis=1) > 0).sum())

    walker, teller = MISSIONS["one-step-at-a-time"].attempt(0), MISSIONS["tell-it-backwards"].attempt(0)
    for walks in range(1, 4):
        for _ in range(5):
            walker.move(RIGHT)
        assert known(walker) == walks
    for action in play(teller.level, "RRDDRRUURRDD").actions:
        teller.move(action)
    for replays in range(1, 13):
        teller.replay()
        assert known(teller) == replays


def test_with_a_trace_one_walk_teaches_the_whole_route_and_less_further_back():
    attempt = MISSIONS["a-trail-of-credit"].attempt(0)
    attempt.prepare(ignore)
    route = play(attempt.level, "UURRRRRRRDD").moves
    for move in route:
        assert not attempt.run.q[attempt.level.model.playable].any()
        attempt.move(move.action)
    assert [attempt.run.q[move.state, move.action] for move in route[::-1]] == pytest.approx(
        [10 * 0.81**back for back in range(11)]
    )
    assert score("a-trail-of-credit", "R" * 7) < score("a-trail-of-credit", "UURRRRRRRDD")


def test_the_best_of_ten_losing_bets_lures_q_learning_and_not_double_q():
    assert MISSIONS["beginners-luck"].solver.par == 0
    lured, wary = (trials("beginners-luck", algorithm=name) for name in ("q-learning", "double-q"))
    assert (
        mean(each.training_success for each in lured)
        < 0.3
        < 0.6
        < mean(each.training_success for each in wary)
    )
    early = trials("beginners-luck", episodes=20)
    assert mean(each.agent.values[1] for each in early) > 0


def test_following_the_stars_is_enough_to_be_the_robot():
    def stars(seed):
        attempt = MISSIONS["be-the-robot"].attempt(seed)
        attempt.prepare(ignore)
        while not attempt.outcome:
            values = [value for value, _ in attempt.row()]
            attempt.move(values.index(max(values)))
        return attempt.mission.stars(attempt.outcome.measure)

    assert mostly(stars(seed) == 3 for seed in SEEDS)


@pytest.mark.parametrize(("gamma", "ending"), [(0.3, "coin"), (0.75, "purse"), (0.8, "goal")])
def test_it_is_the_purse_that_sets_the_limit(gamma, ending):
    assert mostly(each == ending for each in endings("just-patient-enough", gamma=gamma))


def test_with_no_random_moves_the_first_prize_is_the_last():
    assert mostly(each == "coin" for each in endings("creature-of-habit", episodes=3000))


def test_exploring_too_little_and_too_much_both_fail():
    none, some, always = (endings("itchy-feet", epsilon=epsilon).count("goal") for epsilon in (0, 0.4, 1))
    assert some >= 19 and none <= 5 and always <= 5


def test_optimism_finds_the_goal_with_no_random_move():
    assert MISSIONS["the-optimist"].settings().epsilon == 0
    assert mostly(each == "goal" for each in endings("the-optimist", initial_q=14))
    assert mostly(each == "coin" for each in endings("the-optimist"))


def test_hope_must_be_a_little_over_three_times_the_coin():
    attempt = MISSIONS["the-optimist"].attempt(0)
    for notches in (11, 1):
        attempt.turn(notches)
        attempt.judge(ignore)
    assert {attempt.spec.values[place]: works for place, works in attempt.guessed.items()} == {
        12: False,
        14: True,
    }
    assert len(greedy_game(attempt.previews[12].agent).moves) == 12


def test_the_best_guess_that_worked_counts():
    attempt = MISSIONS["the-optimist"].attempt(0)
    for notches in (14, -1, -5):
        assert not attempt.outcome
        attempt.turn(notches)
        attempt.judge(ignore)
    assert attempt.outcome.measure == 16


def test_only_a_middling_alpha_settles_near_the_truth_in_time():
    attempt, misses = MISSIONS["short-memory"].attempt(0), {}
    for alpha in (0.0001, 0.01, 1):
        attempt.preview(place := attempt.spec.values.index(alpha), ignore)
        misses[alpha] = mean(abs(value - attempt.true_value) for value in attempt.estimates[place][-10:])
    assert misses[0.01] < min(misses[0.0001], misses[1])


def test_no_map_of_arrows_gets_past_the_lure():
    level = MISSIONS["the-lure"].level

    def wins(game, arrows):
        cell = level.cell(game.state)
        if game.over:
            return game.succeeded
        moves = [arrows[cell]] if cell in arrows else range(4)
        return any(wins(Game(level, 0, [*game.actions, move]), arrows | {cell: move}) for move in moves)

    assert not wins(Game(level, 0), {})


def test_beside_a_pit_the_best_move_points_at_the_wall():
    mission = MISSIONS["face-the-wall"]
    policy = mission.solver.solve(1.0).policy
    assert [policy[state_of(mission.level, cell)] for cell in ("1,2", "1,5")] == [UP, UP]


def test_a_small_alpha_averages_and_a_tiny_one_takes_too_long():
    tiny, small, large = (
        [each.score for each in trials("short-memory", alpha=alpha)] for alpha in (1e-4, 0.01, 1)
    )
    assert mostly(middle > max(one, other) for one, middle, other in zip(tiny, small, large, strict=True))


def test_sarsa_lives_better_by_a_longer_route():
    pairs = zip(
        trials("knows-best-falls-most"), trials("knows-best-falls-most", algorithm="sarsa"), strict=True
    )
    assert mostly(
        sarsa.training_score > bold.training_score and sarsa.score < bold.score == -12
        for bold, sarsa in pairs
    )


def test_sarsa_dares_the_bridge_only_with_a_small_epsilon():
    assert mostly(each.score == -1 for each in trials("nerves-of-steel", epsilon=0.3))
    assert mostly(each.score == 5 for each in trials("nerves-of-steel", epsilon=0.02))


def test_a_crumb_is_circled_and_a_fine_is_not():
    assert mostly(
        not greedy_game(each.agent).ending for each in trials("breadcrumbs", baited("breadcrumbs", (4, 3)))
    )
    fines = baited("breadcrumbs", (3, 1), (3, 1), (3, 6), (3, 6))
    assert mostly(each.score == 2 for each in trials("breadcrumbs", fines))


def test_two_fines_take_it_off_the_scent():
    assert mostly(each == "coin" for each in endings("off-the-scent"))
    fines = baited("off-the-scent", (1, 2), (1, 2), (3, 4), (3, 4))
    assert mostly(each.score == 10 for each in trials("off-the-scent", fines))


def test_the_lure_crosses_a_cell_both_ways():
    agent = MISSIONS["the-lure"].solver.optimal_agent(1.0)
    for seed in SEEDS:
        game = greedy_game(agent, seed)
        left_by = {(agent.level.cell(move.state), move.action) for move in game.moves}
        assert game.succeeded and len({cell for cell, _ in left_by}) < len(left_by)


def test_among_ghosts_a_practised_learner_outplays_a_rule_of_thumb():
    mission = MISSIONS["outplayed"]
    thumb = max(mission.solver.evaluate(policy).score for policy in stand_in_policies(mission.level))
    assert mostly(perfect_duel(mission, seed).rivals[3].expects > thumb + 20 for seed in SEEDS)


def perfect_duel(mission, seed):
    attempt, player = mission.attempt(seed), PerfectPlayer(mission.solver)
    attempt.begin_final()
    while not attempt.game.over:
        attempt.move(player.choose(attempt.game))
    attempt.judge(ignore)
    return attempt


def test_a_table_pays_for_its_ignorance_in_experience():
    duels = [perfect_duel(MISSIONS["first-to-know"], seed) for seed in SEEDS]
    assert mostly(each.outcome.measure == 5 and not each.rivals[0].game.succeeded for each in duels)


def test_on_ice_the_better_player_can_lose_and_is_told_so():
    duels = [perfect_duel(MISSIONS["thin-ice"], seed) for seed in SEEDS]
    losses = [each for each in duels if each.outcome.measure < 5]
    assert 0 < len(losses) < 12
    assert all("lost to the dice" in each.outcome.story for each in losses)
    assert all(review_game(each.game, each.mission.solver).mistakes == 0 for each in losses)


def test_a_loss_by_mistakes_is_not_blamed_on_the_dice():
    attempt = MISSIONS["thin-ice"].attempt(3)
    attempt.begin_final()
    while not attempt.game.over:
        attempt.move(RIGHT)
    attempt.judge(ignore)
    assert attempt.outcome.measure < 3 and "dice" not in attempt.outcome.story


def test_practice_ends_with_its_moves_and_the_rival_has_had_as_many():
    attempt = MISSIONS["first-to-know"].attempt(0)
    while not attempt.is_final:
        attempt.move(UP)
        attempt.go_on()
    assert sum(len(game.moves) for game in attempt.games) == attempt.beside.steps == 80


@pytest.mark.parametrize("ground", GROUNDS)
def test_contests_can_be_won_and_their_rivals_improve(ground):
    duels = [perfect_duel(contest_on(contest_map(ground, number)), 1) for number in range(1, 9)]
    assert sum(each.outcome.measure >= 4 for each in duels) >= 4
    assert mean(each.rivals[0].expects for each in duels) < mean(each.rivals[3].expects for each in duels)
