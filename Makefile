# Needs Python 3.11 or newer and, for speed, a C compiler. Everything else goes into .venv.

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
BUILD_TOOLS := $(PIP) 'setuptools>=77.0.1' 'cython>=3.1'

.NOTPARALLEL:
.PHONY: kernels solve test lint docs bench bench-peers clean

# Rebuilds when the hash baked into the build is not that of the sources.
kernels: .venv/installed
	@$(BIN)/python -c 'import sys, solver.kernels as k; sys.exit(bool(k.problem()))' \
		|| { echo "Building the kernels"; $(BIN)/python setup.py --quiet build_ext --inplace; }
	@$(BIN)/python -m compileall -q pipeline models solver migrations

solve: kernels
	$(BIN)/pipeline solve instances/
	@echo; echo "To run pipeline yourself:"; echo ". .venv/bin/activate"

test: .venv/installed-dev kernels
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m tests.reference > docs/commands.md

bench: kernels
	$(BIN)/python -m benchmarks.targets $(ARGS)

bench-peers: kernels .venv/peers/installed
	$(BIN)/python -m benchmarks.targets --peers .venv/peers $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info solver/kernels/*.so solver/puzzles/*/*.so

.venv/created:
	@test -n "$(PYTHON)" || { echo "Python 3.11 or newer is missing. Install it," \
		"or name it: make PYTHON=/path/to/python" >&2; exit 2; }
	@$(PYTHON) -m venv .venv || { echo "Python's venv module is missing." \
		"On Debian and Ubuntu it is the package python3-venv." >&2; exit 2; }
	@touch $@

.venv/installed: pyproject.toml setup.py | .venv/created
	@echo "Installing into .venv and compiling the kernels, which takes a minute or two"
	@$(BUILD_TOOLS)
	@$(PIP) --no-build-isolation --editable .
	@touch $@

.venv/installed-dev: pyproject.toml setup.py | .venv/created
	@echo "Installing into .venv with the test tools, which takes a minute or two"
	@$(BUILD_TOOLS)
	@$(PIP) --no-build-isolation --editable '.[dev]'
	@touch $@ .venv/installed

.venv/peers/installed: Makefile | .venv/created
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/python -m pip install --quiet up-fast-downward cayleypy
	@touch $@
