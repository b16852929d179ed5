"""Error estimates and tuning by resampling: e1071's ``tune`` and ipred's ``errorest``."""
