"""Q-learning as it is usually written, with the same rule and settings as ours."""

import time

import gymnasium
import numpy as np


def gymnasium_loop(env_id, alpha, gamma, epsilon, *, steps=np.inf, episodes=np.inf, draw_ties=False, seed=0):
    """Seconds taken. Most tutorials take argmax; ours draws among ties, which costs NumPy more."""
    env, rng = gymnasium.make(env_id), np.random.default_rng(seed)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    state, _ = env.reset(seed=seed)
    started = time.perf_counter()
    while steps > 0 and episodes > 0:
        if rng.random() < epsilon:
            action = int(rng.integers(4))
        elif draw_ties:
            action = int(rng.choice(np.flatnonzero(q[state] == q[state].max())))
        else:
            action = int(q[state].argmax())
        next_state, reward, ended, cut_off, _ = env.step(action)
        future = 0.0 if ended else q[next_state].max()
        q[state, action] += alpha * (reward + gamma * future - q[state, action])
        state, steps = next_state, steps - 1
        if ended or cut_off:
            (state, _), episodes = env.reset(), episodes - 1
    return time.perf_counter() - started


def jax_scan(alpha, gamma, epsilon, steps):
    """A function that times one jitted scan over FrozenLake 8x8, with its random numbers drawn in bulk."""
    import jax
    import jax.numpy as jnp

    table = gymnasium.make("FrozenLake8x8-v1").unwrapped.P
    padded = np.array([[(table[state][action] * 3)[:3] for action in range(4)] for state in range(64)])
    next_states = jnp.array(padded[..., 1], int)
    rewards, endings = jnp.array(padded[..., 2]), jnp.array(padded[..., 3], bool)

    def step(carry, rolls):
        q, state, moves = carry
        row = q[state]
        greedy = jnp.argmax(jnp.where(row == row.max(), rolls[3:], -1))
        action = jnp.where(rolls[0] < epsilon, (rolls[1] * 4).astype(int), greedy)
        outcome = (state, action, (rolls[2] * 3).astype(int))
        next_state, ended = next_states[outcome], endings[outcome]
        target = rewards[outcome] + gamma * jnp.where(ended, 0, q[next_state].max())
        q = q.at[state, action].add(alpha * (target - row[action]))
        over = ended | (moves == 199)
        return (q, jnp.where(over, 0, next_state), jnp.where(over, 0, moves + 1)), None

    @jax.jit
    def train(key):
        return jax.lax.scan(step, (jnp.zeros((64, 4)), 0, 0), jax.random.uniform(key, (steps, 7)))[0][0]

    def timed():
        started = time.perf_counter()
        train(jax.random.key(0)).block_until_ready()
        return time.perf_counter() - started

    timed()  # compiles
    return timed
