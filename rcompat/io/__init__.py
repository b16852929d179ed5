"""Files: R's saved objects, and tables of text."""
