"""R's objects as inert data, and their serialisation. It knows no learner."""
