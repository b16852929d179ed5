"""Error estimates and tuning by resampling: e1071's ``tune`` and ipred's ``errorest``."""

from ._benchmark_folds import benchmark_folds, draw_task_seeds

#: What the harness may use. Users find their names in rcompat itself.
__all__ = ["benchmark_folds", "draw_task_seeds"]
