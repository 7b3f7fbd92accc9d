"""Independent sets in random graphs."""

import importlib.util
import pkgutil
from typing import TYPE_CHECKING

# Started in a clone, Python finds this folder before the installed one, which alone has `_core`.
__path__ = pkgutil.extend_path(__path__, __name__)

from ._build import require_current_core

require_current_core()

from ._core import OutOfReach

if TYPE_CHECKING:
    from .formats import read, read_all, write
    from .gibbs.beliefs import Beliefs, belief_propagation
    from .gibbs.counting import (
        count,
        count_cliques,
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
    "count_cliques",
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


# Each is imported on first use, so that a program pays only for its own.
_MODULES = ("landscape", "plot", "reproduce", "sweep", "theory")
_NAMES_IN = {
    "formats": ["read", "read_all", "write"],
    "gibbs.beliefs": ["Beliefs", "belief_propagation"],
    "gibbs.counting": [
        "count",
        "count_cliques",
        "degeneracies",
        "independence_polynomial",
        "mean_size",
        "partition_function",
    ],
    "gibbs.estimates": [
        "Estimate",
        "estimate_curve",
        "estimate_log_count",
        "estimate_log_partition_function",
    ],
    "gibbs.listing": ["best_sets", "independent_sets", "maximal_cliques", "maximal_sets"],
    "gibbs.mixing": ["autocorrelation_time", "chain_agreement", "mixing_time"],
    "gibbs.process": ["Run", "metropolis"],
    "gibbs.sampling": ["marginals", "sample"],
    "gibbs.tempering": ["Tempering", "tempering"],
    "graph": ["Graph"],
    "models": [
        "barabasi_albert",
        "gnm",
        "gnm_star",
        "gnp",
        "king",
        "model_rb",
        "planted",
        "planted_regular",
        "random_regular",
        "unit_disk",
    ],
    "proofs": ["prove"],
    "search": ["Interrupted", "Solution", "max_clique", "min_vertex_cover", "repair", "solve"],
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_IN.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f".{module}", __name__), name)
                return globals()[name]
        if (
            name.isidentifier()
            and name[0] != "_"
            and importlib.util.find_spec(f".{name}", __name__)
        ):
            return importlib.import_module(f".{name}", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES, "__version__"]
