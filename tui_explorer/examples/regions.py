"""k-means, on a data set or on what an agent has learned of a level."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

from tui_explorer.errors import ExplorerError
from tui_explorer.examples.datasets import features_of
from tui_explorer.examples.models import quietly
from tui_explorer.text import counted
from tui_explorer.training.agent import Agent
from tui_explorer.world.model import Floats, Ints

Groups = Annotated[int, Meta(ge=1, le=99)]


class Clusters(NamedTuple):
    features: list[str]
    centers: Floats
    labels: Ints
    inertia: float


def check_enough_points(x: Floats, k: int) -> None:
    if k > (distinct := len(np.unique(x, axis=0))):
        raise ExplorerError(
            f"your k is {k}, but it has only {counted(distinct, 'different point')}", "Lower k."
        )


@quietly()
def cluster(x: Floats, features: list[str], k: int, seed: int, starts: Floats | None = None) -> Clusters:
    check_enough_points(x, k)
    how: dict[str, object] = {"n_init": 10} if starts is None else {"init": starts, "n_init": 1, "tol": 0}
    found = KMeans(k, **how, random_state=seed % 2**32).fit(x)
    return Clusters(features, found.cluster_centers_, found.labels_, float(found.inertia_))


def regions(agent: Agent, k: int, seed: int) -> Clusters:
    """Value and position are scaled to count alike. The regions are numbered from the lowest value up."""
    facts, states = features_of(agent.level), agent.level.model.playable_states
    columns = {"value": agent.values} | {name: facts[name] for name in ("row", "column") if name in facts}
    scaler = StandardScaler()
    found = cluster(
        scaler.fit_transform(np.column_stack(list(columns.values()))[states]), list(columns), k, seed
    )
    order = found.centers[:, 0].argsort()
    return found._replace(
        centers=scaler.inverse_transform(found.centers)[order], labels=order.argsort()[found.labels]
    )
