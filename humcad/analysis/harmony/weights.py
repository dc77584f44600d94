"""Old names, until their callers have moved to each network's MODEL."""

from humcad.analysis.cadences import network as cadence_network
from humcad.analysis.harmony import network

_MODELS = {"harmony": network.MODEL, "cadences": cadence_network.MODEL}
SHAPES = {task: model.shapes.copy for task, model in _MODELS.items()}


def load_network(task, path=None):
    return _MODELS[task].load(path)


def save_network(task, path, weights):
    _MODELS[task].save(path, weights)
