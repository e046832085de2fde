"""Commands for learning from examples."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

import tui_explorer
from tui_explorer.cli.output import echo, echo_facts, echo_json, echo_table, json_flag, progress_bar
from tui_explorer.errors import located

MOST_LISTED, MOST_NOTES = 100, 200
ignore_option = click.option(
    "--ignore", metavar="COLUMNS", help="A CSV's columns to leave out, with commas between."
)


@click.command()
@click.argument("data", metavar="iris|digits|LEVEL|CSV")
@click.option("--label", metavar="COLUMN", help="A CSV's column of classes.  [default: the last]")
@ignore_option
@click.option("--predict", metavar="VALUES", help="Also classify this example, learning from all the others.")
@click.option("--model", metavar="NAME", help="knn, perceptron, svm, tree, bayes or vote.  [default: knn]")
@click.option("-k", metavar="N", help="Neighbours.  [default: 5]")
@click.option("--metric", metavar="NAME", help="euclidean, manhattan or cosine.")
@click.option("--kernel", metavar="NAME", help="linear, polynomial or rbf.")
@click.option("--margin", metavar="NAME", help="soft or hard.")
@click.option("--depth", metavar="N", help="The tree's greatest depth.")
@click.option("--folds", metavar="K", help="Cross-validate.  [default: a 75/25 holdout]")
@click.option("--costly", metavar="CLASS", help="The class that is worst to miss.  [default: the rarest]")
@click.option("--cost", metavar="N", help="The cost of missing it.  [default: 5]")
@click.option("--seed", metavar="N", help="[default: 0]")
@click.option(
    "--teacher", type=click.Choice(["you", "perfect"], case_sensitive=False), default="you", show_default=True
)
@click.option(
    "--compare", is_flag=True, help="Also show over- and underfitting, and rank models by likelihood."
)
@json_flag
def classify(data: str, teacher: str, compare: bool, as_json: bool, **options: Any) -> None:
    """Train a classifier, and test it. On a LEVEL, the examples are the moves of your stored games."""
    from tui_explorer import forms
    from tui_explorer.examples import datasets, evaluation, spreadsheets
    from tui_explorer.examples.copycat import train_copycat
    from tui_explorer.examples.models import ModelSpec, fit
    from tui_explorer.planning.solver import Solver
    from tui_explorer.storage.home import Home
    from tui_explorer.storage.scorebook import Scorebook

    spec, method = forms.convert_parts(options, ModelSpec), forms.convert_parts(options, evaluation.Method)
    extra: dict[str, Any] = {}
    with progress_bar("Fitting") as progress:
        if data.lower() in datasets.BUNDLED:
            report = evaluation.evaluate(spec, examples := datasets.bundled(data.lower()), method, progress)
        elif spreadsheets.is_sheet(data):
            examples = spreadsheets.read_examples(Path(data), options["label"], options["ignore"])
            if not options["k"]:
                spec = replace(spec, k=min(spec.k, max(len(examples.y) // 2, 1)))
            report = evaluation.evaluate(spec, examples, method, progress)
        else:
            solver = Solver(level := tui_explorer.load_level(data), progress)
            games = (
                Scorebook(Home.default().scorebook).games(level)
                if teacher == "you"
                else datasets.perfect_games(solver, method.seed)
            )
            report = evaluation.evaluate(
                spec, examples := datasets.from_games(level, games), method, progress
            )
            extra = {
                "expected_score": train_copycat(solver, spec, examples, method.seed).expected_score,
                "par": solver.par,
            }
        if options["predict"]:
            with located("--predict"):
                (label,) = fit(spec, examples, method.seed).predict(examples.example(options["predict"]))
            extra["predicted"] = examples.classes[label]
        curve = evaluation.fitting_curve(spec, examples, method, progress) if compare else []
        ranking = evaluation.hypotheses(examples, method.seed, progress) if compare else []
    scores = report.scores
    facts = {"model": spec.title, "examples": len(examples.y), "train_accuracy": report.train_accuracy}
    if as_json:
        compared = {
            "curve": [each._asdict() for each in curve],
            "ranking": [each._asdict() for each in ranking],
        }
        echo_json(
            {**facts, **scores._asdict(), **extra, "notes": report.notes, **(compared if compare else {})}
        )
        return
    cost = (
        f"{scores.cost_weighted_error:.4g} (a missed {scores.costly} costs {method.cost:g}, other errors 1)"
    )
    echo_facts(**facts, accuracy=scores.accuracy, cost_weighted_error=cost, **extra)
    echo()
    rows = zip(scores.classes, scores.confusion, scores.precision, scores.recall, strict=True)
    echo_table(
        ("true \\ predicted", *scores.classes, "precision", "recall"),
        [(name, *row, *rest) for name, row, *rest in rows],
    )
    if report.notes:
        echo("\n" + "\n".join(report.notes[:MOST_NOTES]))
    if len(report.notes) > MOST_NOTES:
        echo("... --depth prunes the tree, and --json has it all.")
    if compare:
        echo()
        echo_table(("k" if spec.model == "knn" else "tree depth", "train accuracy", "accuracy"), curve)
        echo()
        echo_table(("model", "errors", "size", "log likelihood", "with the prior"), ranking)


@click.command()
@click.argument("data", metavar="iris|digits|LEVEL|CSV")
@click.option("--label", metavar="COLUMN", help="A CSV's column of classes, which k-means must not see.")
@ignore_option
@click.option("-k", "groups", default="3", show_default=True, metavar="K", help="The number of clusters.")
@click.option("--centers", metavar="1,1;5,7", help="Start from these, in place of k drawn at random.")
@click.option("--seed", default="0", show_default=True, metavar="N")
@json_flag
def cluster(
    data: str,
    groups: str,
    seed: str,
    label: str | None,
    ignore: str | None,
    centers: str | None,
    as_json: bool,
) -> None:
    """Run k-means. On a LEVEL, it groups the states by position and by the value that an agent learns."""
    import numpy as np

    from tui_explorer import forms
    from tui_explorer.examples import datasets, regions, spreadsheets
    from tui_explorer.world.options import Seed

    k, number, names = forms.convert(groups, regions.Groups, "k"), forms.convert(seed, Seed, "seed"), {}
    if (is_bundled := data.lower() in datasets.BUNDLED) or spreadsheets.is_sheet(data):
        examples = (
            datasets.bundled(data.lower())
            if is_bundled
            else spreadsheets.read_examples(Path(data), label, ignore, needs_label=False)
        )
        with located("--centers"):
            starts = np.vstack([examples.example(each) for each in centers.split(";")]) if centers else None
        found = regions.cluster(
            examples.x, list(examples.features), k if starts is None else len(starts), number, starts
        )
        for note in examples.notes:
            click.echo(note, err=True)
    else:
        datasets.features_of(level := tui_explorer.load_level(data))  # refuses a large level before training
        with progress_bar("Training") as progress:
            found = regions.regions(tui_explorer.train(level, progress, seed=number).agent, k, number)
        names = {"states": level.state_names(level.model.playable_states)}
    if as_json:
        arrays = {"centers": found.centers.tolist(), "labels": found.labels.tolist()}
        echo_json({**arrays, "inertia": found.inertia, "features": found.features, **names})
        return
    rows = [
        (group, int((found.labels == group).sum()), *centre[:6].tolist())
        for group, centre in enumerate(found.centers)
    ]
    echo_table(("cluster", "size", *found.features[:6]), rows)
    echo()
    if len(found.labels) <= MOST_LISTED and not names:
        for group in range(len(found.centers)):
            echo(
                f"Cluster {group} has examples {', '.join(map(str, np.flatnonzero(found.labels == group) + 1))}"
            )
    echo_facts(inertia=found.inertia)


COMMANDS = (classify, cluster)
