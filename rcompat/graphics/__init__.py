"""R's graphical arguments in Matplotlib's terms, for the plots of every family."""
