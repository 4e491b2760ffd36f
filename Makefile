PYTHON ?= python3
VENV ?= .venv
# Options of `manifold-lab run`, as in: make results ARGS="--seed 1"; or of `bench` or `floors`.
ARGS ?=
# The versions behind the published results. Where they have no wheels, say: make results PINS=
PINS ?= --constraint constraints.txt

# pip compiles nothing, which halves the set-up, so Python must cache what it does import.
unexport PYTHONDONTWRITEBYTECODE
PIP = -m pip install --quiet --no-compile --prefer-binary
INSTALL = $(VENV)/bin/python $(PIP) $(PINS)
# Two processes with two BLAS threads each would fight over two cores. The files keep their order,
# since xdist would put last those with few tests, which are the slowest.
PYTEST = OMP_NUM_THREADS=1 $(VENV)/bin/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: docs results neural browser test test-slow floors lint wheel bench

results: $(VENV)/.installed
	$(VENV)/bin/manifold-lab run $(ARGS)

# PyTorch is large, so it comes only when asked for. Without it, its tests are skipped.
neural: $(VENV)/.neural

# The tests of the report's pages drive the system's Chromium. Without it or this, they are skipped.
browser: $(VENV)/.installed
	$(INSTALL) --editable '.[browser]'

test: $(VENV)/.installed
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/.installed
	$(PYTEST) -m slow

# All the tests, on the oldest version of each package that pyproject.toml allows, in any extra.
floors:
	$(PYTHON) -m venv --clear build/floors
	grep -o '"[^ "][^ "]*>=[^"]*' pyproject.toml | sed 's/"//; s/>=/==/' > build/floors/oldest.txt
	build/floors/bin/python $(PIP) --requirement build/floors/oldest.txt
	build/floors/bin/python $(PIP) --no-build-isolation --editable '.[test,neural,browser]' --requirement build/floors/oldest.txt
	$(subst $(VENV),build/floors,$(PYTEST)) $(ARGS)

# mypy and import-linter name a module after its path, so they get a copy laid out as it is installed.
lint: $(VENV)/.linters
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	rm -rf .lint_cache/manifolds && mkdir -p .lint_cache
	cp -Rp manifolds .lint_cache && cp -Rp analysis experiments .lint_cache/manifolds
	cd .lint_cache && $(abspath $(VENV))/bin/mypy --config-file ../pyproject.toml
	cd .lint_cache && $(abspath $(VENV))/bin/lint-imports --config ../pyproject.toml

# The wheel alone, in a new environment and an empty folder, with its files read-only. Root writes
# them all the same, so Numba is also given only a cache locator that serves no file on disk.
wheel: export NUMBA_CACHE_LOCATOR_CLASSES = IPythonCacheLocator
wheel: $(VENV)/.installed
	rm -rf build
	$(VENV)/bin/python -m pip wheel --quiet --no-deps --wheel-dir build/wheel .
	$(PYTHON) -m venv build/venv
	build/venv/bin/python $(PIP) $(PINS) build/wheel/*.whl
	cd build/venv/lib/*/site-packages && ! ls -d analysis experiments 2>/dev/null | grep .
	cd build/venv/lib/*/site-packages && find manifolds -type f -exec chmod a-w {} +
	mkdir build/empty
	cd build/empty && ../venv/bin/manifold-lab list
	cd build/empty && ../venv/bin/manifold-lab run --theorem errata-quarter --theorem wang-1 --preset smoke --jobs 1
	rm -rf build

docs: $(VENV)/.installed
	$(VENV)/bin/python docs/claims.py
	$(VENV)/bin/python docs/performance.py
	$(VENV)/bin/python docs/overview.py results/full

bench: $(VENV)/.installed $(VENV)/peers-kernels/.installed $(VENV)/peers-graphs/.installed
	$(INSTALL) py-cpuinfo
	$(VENV)/bin/python benchmarks/run.py $(ARGS)

# datafold pins old libraries. If the peers do not install, the benchmark says so and goes on.
$(VENV)/peers-%/.installed: benchmarks/peers-%.txt | $(VENV)/.installed
	$(PYTHON) -m venv $(@D)
	-$(@D)/bin/python -m pip install --quiet --requirement $< && touch $@

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable '.[test]'
	touch $@

$(VENV)/.neural: $(VENV)/.installed
	$(INSTALL) --editable '.[neural]'
	touch $@

$(VENV)/.linters: $(VENV)/.neural
	$(INSTALL) --editable '.[lint]'
	touch $@
