PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
PORT ?= 8000

.PHONY: demo install test test-ollama lint soak bench translations pins

demo: install
	$(BIN)/mailroom demo --port $(PORT)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/python -m tests.downloads
	$(BIN)/pytest -n 2 --dist loadfile -m "not ollama" $(ARGS)

test-ollama: .venv/installed-dev
	$(BIN)/pytest -m ollama $(ARGS)

# Django's settings create a home when they load, so the checks get one that does not matter.
lint: export MAILROOM_HOME := $(CURDIR)/.venv/home
lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mailroom makemigrations --check --dry-run

soak: .venv/installed-dev
	$(BIN)/python -m benchmarks.soak $(ARGS)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Needs GNU gettext.
translations: export MAILROOM_HOME := $(CURDIR)/.venv/home
translations: .venv/installed-dev
	$(BIN)/mailroom makemessages --all --no-location --no-obsolete --no-wrap --ignore tests --ignore benchmarks
	$(BIN)/mailroom compilemessages --ignore .venv

# The newest soupsieve needs a later Python than Debian 12's 3.11.2, so pip chooses that one.
pins: .venv/installed-dev
	$(BIN)/pip list --format=freeze --exclude-editable --exclude pip --exclude setuptools --exclude soupsieve > constraints.txt

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Mailroom needs Python 3.11 or newer. Name yours: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv || { echo "On Debian or Ubuntu, install python3-venv first."; exit 1; }
