PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed
CATALOGUES := $(patsubst %.po,%.mo,$(wildcard migrator/locales/*/LC_MESSAGES/*.po))

.PHONY: demo test test-slow test-lowest lint bench translations screenshots windows lock

demo: $(CATALOGUES)
	$(BIN)/tistory2wp migrate fixtures/sample-blog/sample-1-1 --site https://new.example --offline --out out

test: $(CATALOGUES)
	$(BIN)/pytest --numprocesses auto -m "not slow"

# The tests that need a real WordPress, a web server or Chromium. tests/conftest.py marks them.
test-slow: $(CATALOGUES)
	$(BIN)/pytest --numprocesses auto -m slow

# The oldest release of each dependency that pyproject.toml allows. TESTS are arguments for pytest.
test-lowest: $(CATALOGUES)
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .cache/lowest
	$(BIN)/uv pip compile --quiet --resolution lowest-direct pyproject.toml > .cache/lowest/versions.txt
	$(BIN)/uv pip install --quiet --python .cache/lowest --constraint .cache/lowest/versions.txt --editable '.[dev]'
	.cache/lowest/bin/pytest $(or $(TESTS),--numprocesses auto)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

bench: $(READY)
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.extract
	$(BIN)/python -m benchmarks.delivery
	$(BIN)/python -m benchmarks.shrinking
	$(BIN)/python -m benchmarks.old_blog

translations: $(READY)
	$(BIN)/python -m tools.translations
	$(MAKE) --no-print-directory $(CATALOGUES)

screenshots: $(CATALOGUES)
	$(BIN)/python -m tools.screenshots

windows: $(READY)
	$(BIN)/python -m tools.windows.build "$(or $(WINDOWS_PYTHON),$(error Set WINDOWS_PYTHON; see docs/architecture.md))"

lock: $(READY)
	$(BIN)/uv pip compile --quiet --upgrade --python-platform windows --python-version 3.11 --generate-hashes \
		--no-annotate --custom-compile-command "make lock" --output-file tools/windows/requirements.txt pyproject.toml

%.mo: %.po $(READY)
	$(BIN)/pybabel --quiet compile --input-file $< --output-file $@

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q migrator processors
	touch $@
