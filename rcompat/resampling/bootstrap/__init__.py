"""The bootstrap and the cross-validation of a glm, as in Canty and Ripley's package boot.

The methods are those of Davison and Hinkley (1997), Bootstrap Methods and Their Application.
"""
