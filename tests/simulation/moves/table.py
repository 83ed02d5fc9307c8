"""What can happen in a step, and how often. A move is given the simulation and one of its clients."""

MOVES = {}


def move(weight):
    def register(function):
        MOVES[function] = weight
        return function

    return register
