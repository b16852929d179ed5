#!/usr/bin/env bash
# Installs rcompat into a clean venv outside the checkout, with no R in reach, and uses it there.
# Usage: scripts/check_install.sh PYTHON wheel|git      (git installs what is committed)
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1" -m venv "$work/venv"
cd "$work"
pip=(venv/bin/python -m pip --quiet --disable-pip-version-check)
if [ "$2" = wheel ]; then
    "${pip[@]}" wheel --no-deps --wheel-dir dist "$checkout"
    "${pip[@]}" install --no-compile dist/rcompat-*.whl
else
    "${pip[@]}" install --no-compile "git+file://$checkout"
fi

without_r() { env -i HOME="$work" LANG=C.UTF-8 PATH="$work/venv/bin" "$@"; }
without_r python -c 'import rcompat as rc
rc.randomForest("Species ~ .", rc.datasets.load("iris")).predict(rc.datasets.load("iris"))'
if [ -n "$(find "$work/.cache" -name '*.kernel' 2>/dev/null)" ]; then
    echo "A forest compiled kernels that the wheel should hold: see building/exercises.py"
    exit 1
fi
without_r parity bench --repeats 1 --datasets Heart --out run
echo "Kernels that the benchmark had to compile: $(find "$work" -path '*/.cache/*.kernel' | wc -l)"
test -s run/report.html
without_r python "$checkout/scripts/predict_from_saved_model.py"
