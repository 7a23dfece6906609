"""Cause and effect: arrows, sentences that draw them, tables of counts, and the questions asked of them."""
