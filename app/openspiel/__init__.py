"""A game as OpenSpiel's solvers and learners take it."""
