"""Nearest neighbours, learning vector quantisation and self-organising maps: R's package class."""
