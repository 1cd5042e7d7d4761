"""Each contender's colour, in the plots and in the window."""

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888")
"""Okabe and Ito's palette, which people with colour blindness can tell apart."""
