# `make bench` and `make test` each do all their own set-up, in the folder ENV.

ENV ?= .venv
REPEATS ?= 1
PYTHON ?= python3
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
R_PACKAGES = r-base=4.5 rpy2 r-nnet r-class r-e1071 r-ipred r-randomforest r-mass r-rpart \
	r-mlbench r-gbm r-kernlab
# Only their own comparisons, and the speed benchmarks, need these.
R_PACKAGES_FOR_TESTS = r-caret r-rann r-proc r-broom r-catools r-boot r-haven r-bit64 r-knitr r-magrittr \
	r-sparsem r-ranger

BIN = $(abspath $(ENV))/bin
INSTALL = "$(BIN)/python" -m pip install --quiet --disable-pip-version-check --no-compile

# Nothing is compiled to bytecode on installing, so it must be stored on first use.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench test lint docs speed platforms

bench: $(ENV)/.installed
	"$(BIN)/parity" bench --repeats $(REPEATS) $(ARGS)

test: $(ENV)/.installed-for-tests
	"$(BIN)/python" -m pytest -n auto --dist worksteal -m "not slow" $(ARGS)

lint: $(ENV)/.installed-for-tests
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

docs: $(ENV)/.installed-for-tests
	PATH="$(BIN):$$PATH" "$(BIN)/mkdocs" build --strict $(ARGS)

platforms: $(ENV)/.installed-for-tests
	scripts/platforms/check "$(BIN)/python" $(or $(ARGS),windows arm plain-double)

speed: $(ENV)/.installed-for-tests
	"$(BIN)/python" -m benchmarks $(ARGS)

$(ENV)/.created:
ifneq ($(CONDA),)
	"$(CONDA)" create --yes --quiet --prefix "$(abspath $(ENV))" --override-channels \
		--channel conda-forge python=3.13 pip $(R_PACKAGES)
else
	@echo "No micromamba, mamba or conda: making a plain venv without R. R's side is recorded."
	$(PYTHON) -m venv "$(ENV)"
endif
	@touch "$@"

$(ENV)/.installed: $(ENV)/.created pyproject.toml
	$(INSTALL) --editable .
	@touch "$@"

$(ENV)/.installed-for-tests: $(ENV)/.created pyproject.toml Makefile
ifneq ($(CONDA),)
	[ ! -d "$(ENV)/conda-meta" ] || "$(CONDA)" install --yes --quiet --prefix "$(abspath $(ENV))" \
		--override-channels --channel conda-forge r-base=4.5 $(R_PACKAGES_FOR_TESTS)
endif
	$(INSTALL) --editable ".[test]"
	@touch "$@" "$(ENV)/.installed"
