"""How each peer reads an edge list. The imports are done before the reading is returned."""
from typing import Callable

from holdout import CORES, read_links

Reading = Callable[[], object] | None


def with_pandas(path: str) -> Reading:
    return lambda: read_links(path)


def with_igraph(path: str) -> Reading:
    import igraph
    if not path.endswith(".txt"):
        return None
    return lambda: igraph.Graph.Read_Ncol(path, directed=False).simplify()


def with_networkit(path: str) -> Reading:
    import networkit
    if not path.endswith(".txt"):
        return None
    networkit.setNumberOfThreads(CORES)
    return lambda: networkit.graphio.EdgeListReader("\t", 0, continuous=False).read(path)


READERS = {"scipy": with_pandas, "igraph": with_igraph, "networkit": with_networkit}
