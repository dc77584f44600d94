"""Fitting the weights of `texture`."""
