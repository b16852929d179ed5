from parity._recording._replay import replay


def verdicts(recording):
    return [(outcome.verdict, outcome.reason) for outcome in replay(recording)]
