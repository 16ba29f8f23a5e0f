"""Numba's set-up, matrix products and LSTM cells."""
