PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

# The last release, which the benchmark runs beside this checkout.
RELEASE := 4930e88
PYTHONS := python3.11 python3.12 python3.13 python3.14
PYTEST := $(BIN)/pytest --numprocesses 2 --dist worksteal

# The tests start many processes, which would each compile every library's source.
unexport PYTHONDONTWRITEBYTECODE

STUDIES := holding hoarding hoarding-by-hand ranking-duel ranking-four seats luck opening-cards holding-by-rules length-by-rules cheating
REPORTS := $(STUDIES:%=reports/%)
GAME := reports/hoarding-game
FAMILY := reports/family-rules
SCORE := reports/score
NOTEBOOK := examples/when_to_attack.ipynb

PLAYERS := out/players
# Version 0.1.0 had a master for each preset, and today's practised against these.
EARLIER := $(foreach rules,bulgarian polish romanian prsi mau-mau hungarian,$(PLAYERS)/0.1.0/master-$(rules).npz)

.PHONY: run serve serve-lan hold reports $(REPORTS) $(GAME) $(FAMILY) $(SCORE) docs notebook players test test-slow test-pythons test-oldest lint bench strength clean

run: $(VENV)/installed
	$(BIN)/makao-sim run --seed 1 --out out/default --force
	@echo "To use the makao-sim command, first type: source $(BIN)/activate"

serve: $(VENV)/serving
	$(BIN)/makao-sim serve

serve-lan: $(VENV)/serving
	$(BIN)/makao-sim serve --lan

hold: $(VENV)/installed
	$(BIN)/makao-sim hold --seed 1 --out out/hold --force

reports: $(REPORTS) $(GAME) $(FAMILY) $(SCORE)
	$(BIN)/python -m experiments.index $(REPORTS) $(GAME)

$(FAMILY): $(VENV)/installed
	$(BIN)/python -m experiments.family_rules $@

$(SCORE): $(VENV)/installed
	$(BIN)/python -m experiments.for_the_score $@

# The first game of this seed that master wins after holding 30 cards, in under 100 turns.
$(GAME): $(VENV)/installed
	mkdir -p $@
	$(BIN)/makao-sim replay master reader+keep-wilds --seed 1 --game 8 --json > $@/game.json
	$(BIN)/makao-sim review $@/game.json --seat 0 --strategy master --worlds 300 --seed 1 --out $@ --force

$(REPORTS): reports/%: $(VENV)/installed
	$(BIN)/makao-sim experiment experiments/$*.toml --out $@ --force

docs: $(VENV)/installed
	$(BIN)/python docs/generate.py

notebook: $(VENV)/installed-test
	$(BIN)/python -c 'import nbclient, nbformat; notebook = nbformat.read("$(NOTEBOOK)", 4); \
		nbformat.write(nbclient.execute(notebook, record_timing=False), "$(NOTEBOOK)")'

# Stage 5 is for two players, and stage 6 for larger tables.
players: $(PLAYERS)/6/player.npz
	cp $< makao_sim/agents/networks/shipped/master.npz

# Stages 0 to 4 learned in smaller steps. The Makefile of this commit has their commands.
$(PLAYERS)/4/player.npz:
	mkdir -p $(@D)
	git show 40aaa89:makao_sim/players/learned/shipped/master.npz > $@

TRAIN_ON = $(BIN)/makao-sim train --from $< --any-rules --out $(@D) --resume

$(PLAYERS)/5/player.npz: $(PLAYERS)/4/player.npz | $(VENV)/installed $(EARLIER)
	$(TRAIN_ON) --players 2 $(addprefix --against ,expert $< $(EARLIER)) --games 2M --seed 5

$(PLAYERS)/6/player.npz: $(PLAYERS)/5/player.npz
	$(TRAIN_ON) --players 4 --games 3M --seed 6

$(PLAYERS)/0.1.0/%:
	mkdir -p $(@D)
	git show 681c421:makao_sim/strategies/learned/shipped/$* > $@

test: $(VENV)/installed-test
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/installed-test $(if $(shell command -v npm),node_modules)
	$(PYTEST) -m slow

# Each of PYTHONS is a command or a path, and gets an environment of its own.
test-pythons:
	for python in $(PYTHONS); do \
		tag=$$($$python -c 'import sys; print(sys.implementation.cache_tag)') && \
		$(MAKE) test test-slow PYTHON=$$python VENV=$(VENV)/$$tag || exit; \
	done

# The lowest versions that pyproject.toml allows. That matplotlib warns under a newer pyparsing,
# and that IPython is Colab's.
test-oldest: | $(VENV)/pyvenv.cfg
	sed -nE '/^dependencies/,/^test/ s/.*"([a-z0-9]+)>=([0-9.]+).*/\1==\2/p' pyproject.toml > $(VENV)/oldest.txt
	printf 'pyparsing<3.3\nipython==7.34.0\n' >> $(VENV)/oldest.txt
	PIP_CONSTRAINT=$(VENV)/oldest.txt $(MAKE) test test-slow VENV=$(VENV)/oldest

lint: $(VENV)/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci --error-on-warnings

# A whole run writes the tables of docs/reference/performance.md. PARTS="rates coach" only prints those.
bench: $(VENV)/installed-bench $(VENV)/release-$(RELEASE)
	$(BIN)/python -m benchmarks $(VENV)/release-$(RELEASE) $(PARTS)

strength: $(VENV)/installed $(VENV)/release-681c421
	$(BIN)/python -m benchmarks.strength $(VENV)/release-681c421 $(PLAYER)

clean:
	rm -rf $(VENV) node_modules .mypy_cache .pytest_cache .ruff_cache build dist

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"makao-sim needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Installing into $(VENV), which takes a minute or two."
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/serving: pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Installing into $(VENV), which takes a minute or two."
	$(BIN)/pip install --quiet --editable '.[web]'
	@touch $@ $(VENV)/installed

$(VENV)/installed-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet --no-compile --editable '.[$*,dask,gymnasium,parquet,pettingzoo,web]'
	@touch $@

$(VENV)/release-%: | $(VENV)/pyvenv.cfg
	$(BIN)/pip install --quiet --no-deps --target $@ "git+file://$(CURDIR)@$*"
