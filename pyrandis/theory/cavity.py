"""Predictions of the cavity method, for G(n,m) and for random regular graphs."""

import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import astuple, dataclass
from typing import Any, ParamSpec, Protocol, TypedDict, Unpack, cast

import numpy as np

from .._arguments import (
    Progress,
    exactly_one,
    natural,
    progress_reporter,
    real,
    require_known,
    resolve_seed,
    resolve_threads,
)
from . import _branch, _poisson, _regular
from ._numerics import KINDS, Kind
from .independence import exact_density, first_moment_bound, regular_bound

Arguments = ParamSpec("Arguments")

MAX_DEGREE = 10**6
MAX_CLUSTER_DEGREE = 1000
MAX_POPULATION_DEGREE = 200  # The time grows as its square.
# Up to these degrees the clusters appear continuously, and condense at once.
CONTINUOUS_UP_TO = {"regular": 15, "gnm": 20}
# Relative errors. A grid four times as fine changes no result by as much.
ROUNDING_ERROR = 1e-12
GRID_ERROR = 1e-4
STABILITY_ERROR = 1e-3  # Above d = 50. Below, it is that of the grid.
BRANCH_ERROR = 2e-4
POPULATION_BIAS = 3e-4  # At effort 1. It falls as one over the size.


class Prediction(float):
    """A float with an `error`: that of the grid, and one standard error of any sampling."""

    error: float
    seed: int | None
    """Of the population dynamics, if there was any."""

    def __new__(cls, value: Any, error: float = 0, seed: int | None = None) -> "Prediction":
        self = super().__new__(cls, value)
        self.error, self.seed = float(error), seed
        return self


@dataclass(frozen=True)
class Bethe:
    """The hard-core law at one fugacity. The entropy and ln Z are divided by n."""

    fugacity: Any
    density: Any
    entropy: Any
    log_partition_function: Any


class Sampling(TypedDict, total=False):
    """For the population dynamics that G(n,m) needs above d = 20."""

    seed: int | None
    effort: float
    threads: int | None
    progress: bool | Progress


class Predictor(Protocol[Arguments]):
    __name__: str
    kind: Kind

    def __call__(self, *arguments: Arguments.args, **options: Arguments.kwargs) -> Any: ...


def prediction(function: Callable[Arguments, Any]) -> Predictor[Arguments]:
    """Makes a function of floats public: it then takes other numbers, and arrays."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def public(*arguments: Any, **options: Any) -> Any:
        given = signature.bind(*arguments, **options).arguments
        given |= given.pop("sampling", {})
        names = [name for name in ("d", "fugacity", "density") if given.get(name) is not None]
        grid = np.broadcast(*(np.asarray(given[name], dtype=object) for name in names or ["d"]))
        results = [
            cast(Any, function)(
                **given | dict(zip(names, map(_number, names, np.atleast_1d(point)), strict=True))
            )
            for point in grid
        ]
        if not grid.shape:
            return results[0]
        if signature.return_annotation is Bethe:
            columns = np.reshape([astuple(result) for result in results], (*grid.shape, 4))
            return Bethe(*np.moveaxis(columns, -1, 0))
        return np.array(results, dtype=float).reshape(grid.shape)

    public.__doc__ = f"{inspect.getdoc(function)}\n\n{KINDS['prediction']}"
    result = cast(Predictor[Arguments], public)
    result.kind = "prediction"
    return result


def _number(name: str, value: Any) -> float:
    return real(name, float(value) if isinstance(value, str) else value, positive=True)


def _is_regular(model: str, d: float, most: int = MAX_DEGREE) -> bool:
    if model not in CONTINUOUS_UP_TO:
        raise ValueError(f"model must be gnm or regular, not {model!r}")
    if model == "regular":
        natural("d", d, 1)
    if d > most:
        raise ValueError(f"d must be at most {most}, not {d:g}")
    return model == "regular"


def _within(relative: float, value: Any) -> Prediction:
    return Prediction(value, relative * value)


@prediction
def bethe(d: Any, fugacity: Any = None, *, density: Any = None, model: str = "gnm") -> Bethe:
    """The hard-core law of a typical graph, at a fugacity or at a density.

    This is the replica-symmetric solution, which holds up to `condensation_density` and is only
    formal beyond. For regular graphs it has double precision, and for G(n,m) four or five digits.
    """
    exactly_one(fugacity=fugacity, density=density)
    if fugacity is not None and math.log(fugacity) > _poisson.LARGEST_LOG_FUGACITY:
        raise ValueError(
            f"fugacity must be at most e^{_poisson.LARGEST_LOG_FUGACITY}, not {fugacity:g}"
        )
    if _is_regular(model, d):
        if density is None:
            density = _regular.density(d, fugacity)
        elif density >= 0.5:
            raise ValueError(f"density must be below 0.5 in a regular graph, not {density:g}")
        else:
            fugacity = math.exp(min(_regular.log_fugacity(d, density), 709))
        entropy = _regular.entropy(d, density)
        return Bethe(fugacity, density, entropy, entropy + density * math.log(fugacity))
    if density is None:
        tree = _poisson.Tree(d, math.log(fugacity))
        tree.solve(math.log(fugacity))
        density = tree.moment(1)
    else:
        tree = _poisson.solve_for(d, lambda tree: tree.moment(1) / density - 1)
        if tree.log_fugacity >= _poisson.LARGEST_LOG_FUGACITY:
            raise ValueError(
                f"density must be below {tree.moment(1):.6g} at d = {d:g}, not {density:g}"
            )
        fugacity = math.exp(tree.log_fugacity)
    total = tree.log_partition_function()
    return Bethe(fugacity, density, total - density * tree.log_fugacity, total)


@functools.lru_cache
def _instability(d: float, model: str, power: int) -> Prediction | None:
    """Where the mean of this power of a disturbance first grows from level to level of the tree."""
    if _is_regular(model, d):
        return _within(ROUNDING_ERROR, 1 / (1 + (d - 1) ** (1 / power))) if d > 2 else None
    if d <= math.e:
        return None
    return _within(
        STABILITY_ERROR if d > 50 else GRID_ERROR,
        _poisson.solve_for(d, lambda tree: tree.growth(power) - 1).moment(1),
    )


@prediction
def uniqueness_density(d: Any, model: str = "gnm") -> Prediction | None:
    """Up to here no choice of far vertices affects a marginal. None if none ever does."""
    return _instability(d, model, 1)


@prediction
def kesten_stigum_density(d: Any, model: str = "gnm") -> Prediction | None:
    """Beyond this, belief propagation does not converge. None if it does at any density."""
    _is_regular(model, d, MAX_CLUSTER_DEGREE)
    return _instability(d, model, 2)


@prediction
def independence_ratio(d: Any, model: str = "gnm") -> Prediction:
    """The density of a maximum set, by one step of replica-symmetry breaking.

    It is proved to be an upper bound. Below about d = 20 the truth is slightly lower, except that
    it is exact for G(n,m) up to d = e.
    """
    if _is_regular(model, d):
        return _within(ROUNDING_ERROR, regular_bound(d, dps=13) if d > 2 else 0.5)
    if d <= math.e:
        return _within(ROUNDING_ERROR, exact_density(d))
    return _within(
        GRID_ERROR, min(_poisson.independence_ratio(d), float(first_moment_bound(d, dps=8)))
    )


_regular_branch = functools.lru_cache(_branch.regular)


@functools.lru_cache
def _known(d: float, seed: int, effort: float) -> list[_branch.Branch]:
    """A place for a branch, since the threads and the progress bar are no part of its key."""
    return []


class _Clusters:
    """The two transitions at one degree, and the branch between them if they differ."""

    def __init__(self, d: float, model: str, sampling: Sampling) -> None:
        require_known(sampling, Sampling)
        most = MAX_CLUSTER_DEGREE if model == "regular" else MAX_POPULATION_DEGREE
        regular = _is_regular(model, d, most)
        effort = real("effort", sampling.get("effort", 1), positive=True)
        if not 0.25 <= effort <= 100:
            raise ValueError(f"effort must be between 0.25 and 100, not {effort:g}")
        self.seed: int | None = None
        self.bias = BRANCH_ERROR if regular else POPULATION_BIAS / effort
        self.branch: _branch.Branch | None = None
        self.clustering = self.condensation = _instability(d, model, 2)
        if self.clustering is None or d <= CONTINUOUS_UP_TO[model]:
            return
        if regular:
            self.branch = _regular_branch(d)
        else:
            self.seed = resolve_seed(sampling.get("seed", 1))
            if not (known := _known(d, self.seed, effort)):
                threads = resolve_threads(sampling.get("threads"))
                with progress_reporter(sampling.get("progress", False), "populations") as report:
                    known.append(_branch.poisson(d, self.seed, effort, threads, report))
            self.branch = known[0]
        # Neither transition can come after the instability.
        limit = float(self.clustering)
        self.clustering = self.measure(lambda curve: min(curve[0, _branch.DENSITY], limit), limit)
        self.condensation = self.measure(
            lambda curve: min(_branch.condensation(curve), limit), limit
        )

    def measure(self, quantity: Callable[[Any], float], scale: float) -> Prediction:
        assert self.branch is not None
        value, noise = self.branch.measure(quantity)
        return Prediction(value, math.hypot(noise, self.bias * scale), self.seed)

    def at(self, density: float, column: int, below: Callable[[], float]) -> Prediction | None:
        """A column of the branch. A density within the error of a transition counts as between."""
        if self.clustering is None or self.condensation is None:
            return _within(GRID_ERROR, below())
        if density > self.condensation + self.condensation.error:
            return None
        if self.branch is None or density < self.clustering - self.clustering.error:
            return _within(GRID_ERROR, below())

        def interpolated(curve: Any, shift: float = 0) -> float:
            return float(
                np.interp(density * (1 + shift), curve[:, _branch.DENSITY], curve[:, column])
            )

        value, noise = self.branch.measure(interpolated)
        low, high = (interpolated(self.branch.curve, sign * self.bias) for sign in (-1, 1))
        return Prediction(max(value, 0), math.hypot(noise, (high - low) / 2), self.seed)


@prediction
def clustering_density(
    d: Any, model: str = "gnm", **sampling: Unpack[Sampling]
) -> Prediction | None:
    """Where the typical sets shatter into clusters, and the Metropolis process is trapped.

    None if they never do. For G(n,m) above d = 20 this runs population dynamics, once for all the
    functions of clusters. It takes `seed`, by default 1, `effort`, `threads` and `progress`.
    """
    return _Clusters(d, model, sampling).clustering


@prediction
def condensation_density(
    d: Any, model: str = "gnm", **sampling: Unpack[Sampling]
) -> Prediction | None:
    """Where a few clusters come to hold most sets, and `bethe` ends. As `clustering_density`."""
    return _Clusters(d, model, sampling).condensation


@prediction
def cluster_overlap(
    d: Any, density: Any, model: str = "gnm", **sampling: Unpack[Sampling]
) -> Prediction | None:
    """The fraction of a typical set that another of its cluster keeps. None beyond condensation.

    Below clustering it is that of two unrelated sets. The options are as for `clustering_density`.
    """

    def unrelated() -> float:
        law = bethe(d, density=density, model=model)
        if model == "regular":
            return float(density)
        tree = _poisson.Tree(d, math.log(law.fugacity))
        tree.solve(math.log(law.fugacity))
        return tree.moment(2) / tree.moment(1)

    return _Clusters(d, model, sampling).at(density, _branch.OVERLAP, unrelated)


@prediction
def complexity(
    d: Any, density: Any, model: str = "gnm", **sampling: Unpack[Sampling]
) -> Prediction | None:
    """ln / n of the number of clusters that hold the typical sets. None beyond condensation.

    One cluster has the entropy of `bethe` less this. The options are as for `clustering_density`.
    """
    return _Clusters(d, model, sampling).at(density, _branch.COMPLEXITY, lambda: 0)
