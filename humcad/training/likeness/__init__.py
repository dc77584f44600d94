"""Fitting the weights of `cadindex --like`."""
