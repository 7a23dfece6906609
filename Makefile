PYTHON ?= python3
UV_VERSION := 0.14.0

BIN := .venv/bin
UV_HOME := .cache/uv-$(UV_VERSION)
UV := $(UV_HOME)/bin/uv
SYNC := $(UV) sync --frozen --inexact --compile-bytecode
PACKAGES := advisor tools prompts evals

.PHONY: install demo test lint check
.DELETE_ON_ERROR:

# uv leaves an editable project uncompiled, and Python may have been told never to write bytecode itself.
install: .venv/.synced
	@$(BIN)/python -m compileall -q $(PACKAGES)

demo: install
	$(BIN)/advisor ask - < examples/brazil.txt

test: install
	$(BIN)/pytest -n 2

lint: install
	$(BIN)/ruff check . .ci
	$(BIN)/ruff format --check . .ci
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

# An optional dependency group of pyproject.toml: install-peers, install-local-model.
install-%: install
	$(SYNC) --group $*

.venv/.synced: pyproject.toml uv.lock | $(UV)
	$(SYNC) $(if $(wildcard $(BIN)/python),,--python $(UV_HOME)/bin/python)
	@touch $@

$(UV):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(UV_HOME)
	$(UV_HOME)/bin/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)
