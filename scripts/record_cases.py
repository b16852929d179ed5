"""Record what R answers to the tests' cases, for the tests that run without R.

Run with R 4.5: python scripts/record_cases.py [FAMILY ...]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from parity._r._session import r_session
from tests.parity import recordings, support


def record(family):
    answers, packages_used = {}, set()
    for name, case in support.cases_of(family).items():

        def ask(packages, request, name=name):
            steps = support.ask_live_r(packages, request)
            answers[name] = {"questions": recordings.questions_digest(request), "steps": steps}
            packages_used.update(packages)
            return steps

        divergence = case.run(ask_r=ask).first_divergence
        if divergence:
            print(f"{family}/{name} differs: {divergence}")
    versions = r_session().call("versions", packages=sorted(packages_used))
    del versions["home"]
    recordings.write_recording(family, {"versions": versions, "cases": answers})
    size = recordings.recording_path(family).stat().st_size
    print(f"{family}: {len(answers)} cases, {size} bytes")


if __name__ == "__main__":
    if not support.r_is_at_least("4.5"):
        sys.exit("Recordings come from the reference, R 4.5.")
    for family in sys.argv[1:] or support.families():
        record(family)
