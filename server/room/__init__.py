"""A room as a state machine: requests and the time go in, events and the next deadline come out.

Nothing here imports Twisted, reads a clock or owns a random generator.
"""
