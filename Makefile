PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo test test-slow lint bench

demo: .venv/installed
	$(BIN)/generate-indic-synth --lang hi --count 2000 --out demo/hindi-images --overwrite
	$(BIN)/generate-synthaudio --lang hi --labels demo/hindi-images --out demo/hindi-speech --overwrite
	$(BIN)/generate-indic-synth --lang en --count 200 --out demo/english-images --overwrite
	$(BIN)/generate-synthaudio --lang en --labels demo/english-images --keep-audio --out demo/english-speech --overwrite
	@echo; echo "Look at these pictures:"; ls -1 demo/*/preview.png

test: .venv/installed-dev
	$(BIN)/pytest

test-slow: .venv/installed-dev
	$(PIP) --editable '.[slow]'
	$(BIN)/pytest -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev .venv-peer/installed
	$(BIN)/python benchmarks/everything.py --peer .venv-peer/bin/python $(SECTIONS)

.venv-peer/installed:
	$(PYTHON) -m venv .venv-peer
	.venv-peer/bin/pip install --quiet doctr-synth-generator==0.4.1
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/installed
