"""Independent sets in random graphs."""

import importlib
import pkgutil
from types import ModuleType

# Started in a clone, Python finds this folder before the installed one, which alone has `_core`.
__path__ = pkgutil.extend_path(__path__, __name__)

from ._build import require_current_core

require_current_core()

from ._core import OutOfReach
from .formats import read, read_all, write
from .gibbs.beliefs import Beliefs, belief_propagation
from .gibbs.counting import (
    count,
    degeneracies,
    independence_polynomial,
    mean_size,
    partition_function,
)
from .gibbs.estimates import (
    Estimate,
    estimate_curve,
    estimate_log_count,
    estimate_log_partition_function,
)
from .gibbs.listing import best_sets, independent_sets, maximal_cliques, maximal_sets
from .gibbs.mixing import autocorrelation_time, chain_agreement, mixing_time
from .gibbs.process import Run, metropolis
from .gibbs.sampling import marginals, sample
from .gibbs.tempering import Tempering, tempering
from .graph import Graph
from .models import (
    barabasi_albert,
    gnm,
    gnm_star,
    gnp,
    king,
    model_rb,
    planted,
    planted_regular,
    random_regular,
    unit_disk,
)
from .proofs import prove
from .search import Interrupted, Solution, max_clique, min_vertex_cover, repair, solve

__version__ = "0.3.0"

__all__ = [
    "Beliefs",
    "Estimate",
    "Graph",
    "Interrupted",
    "OutOfReach",
    "Run",
    "Solution",
    "Tempering",
    "autocorrelation_time",
    "barabasi_albert",
    "belief_propagation",
    "best_sets",
    "chain_agreement",
    "count",
    "degeneracies",
    "estimate_curve",
    "estimate_log_count",
    "estimate_log_partition_function",
    "gnm",
    "gnm_star",
    "gnp",
    "independence_polynomial",
    "independent_sets",
    "king",
    "marginals",
    "max_clique",
    "maximal_cliques",
    "maximal_sets",
    "mean_size",
    "metropolis",
    "min_vertex_cover",
    "mixing_time",
    "model_rb",
    "partition_function",
    "planted",
    "planted_regular",
    "prove",
    "random_regular",
    "read",
    "read_all",
    "repair",
    "sample",
    "solve",
    "tempering",
    "unit_disk",
    "write",
]


def __getattr__(name: str) -> ModuleType:
    """The modules that need slow imports are loaded on first use."""
    if name in {"landscape", "plot", "reproduce", "sweep", "theory"}:
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
