"""Independent sets in random graphs."""

import pkgutil

# Started in a clone, Python finds this folder before the installed one, which alone has `_core`.
__path__ = pkgutil.extend_path(__path__, __name__)

from .formats import read, read_all, write
from .graph import Graph
from .models import gnm, gnm_star, gnp, planted, random_regular
from .search import Interrupted, Solution, max_clique, min_vertex_cover, solve

__version__ = "0.1.0"

__all__ = [
    "Graph",
    "Interrupted",
    "Solution",
    "gnm",
    "gnm_star",
    "gnp",
    "max_clique",
    "min_vertex_cover",
    "planted",
    "random_regular",
    "read",
    "read_all",
    "solve",
    "write",
]
