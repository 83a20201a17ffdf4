"""Draw the README's picture: uv run python .github/picture.py"""

from pathlib import Path

from matplotlib.figure import Figure

from lessonlib.figures import average, mixtures
from lessonlib.figures.still import draw
from lessonlib.fork import Fork
from lessonlib.predictors import fit_mixture_network
from lessonlib.seed import lesson_rng

fork, rng = Fork(), lesson_rng()
training, real = fork.launch(800, rng=rng), fork.launch_given(0.0, 4000, rng=rng)
forecast = fit_mixture_network(training.reading, training.height, rng=rng).predict(0.0)
panels = {
    "The average goes through the post": average.endings_and_guess(
        real.ending[:300], real.ending.mean(axis=0), "their average"
    ),
    "A mixture network finds both branches": mixtures.opening(
        real.height, forecast.mean(), forecast.sample(1, rng=rng), forecast
    )[1],
}
figure = Figure(figsize=(9, 3.6), layout="constrained")
for (title, panel), ax in zip(panels.items(), figure.subplots(1, 2), strict=True):
    draw(panel, ax)
    ax.set_title(title)
    ax.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3)
    ax.spines[["top", "right"]].set_visible(False)
figure.savefig(Path(__file__).with_name("fork.png"), dpi=110)
