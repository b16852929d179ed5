"""Single-hidden-layer networks and multinomial models, after Ripley and Venables' nnet."""
