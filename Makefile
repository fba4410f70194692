# Needs only Python 3.11+ and make. Python packages go into .venv, and missing tools come from
# conda-forge into the user's cache; neither needs root.

PYTHON ?= python3
VENV   ?= .venv
BIN    := $(abspath $(VENV))/bin
READY  := $(VENV)/.ready
NEED   := $(BIN)/kyanite doctor --quiet --install

.PHONY: help demo test fuzz-inputs prove lint generate verilog synth fpga gds gate-level precheck release-check librelane soc litex clean

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | expand -t 12

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Kyanite needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

demo: $(READY) ## Exchange an ML-KEM-768 key on the RTL
	@$(NEED) verilator
	@$(BIN)/kyanite demo --backend rtl

test: $(READY) ## Run every test, on all cores
	@$(NEED) verilator iverilog llvm-tblgen clang yosys openssl
	$(BIN)/pytest --numprocesses auto --dist worksteal $(PYTEST_ARGS)

FUZZ ?= 50
fuzz-inputs: $(READY) ## Feed the assembler and the file readers FUZZ times as many damaged files
	KYANITE_FUZZ=$(FUZZ) $(BIN)/pytest --numprocesses auto -k or_a_clear_error

prove: $(READY) ## Prove the hardware's properties, with Yosys and an SMT solver
	@$(NEED) yosys
	$(BIN)/python -m kyanite.hw.proofs $(PROVE_ARGS)

# Our LibreLane steps are checked in its environment, where part of what they call has no types.
PLUGIN := openlane/plugin
UNTYPED_LIBRELANE := --implicit-reexport --allow-untyped-calls --allow-untyped-decorators

# mypy and import-linter read folders, not setuptools' mapping of folders to packages. A strict
# editable install lays that mapping out as a tree of links, which is renewed for each run.
lint: $(READY) librelane ## Check style, types, the order of imports and the Verilog
	@$(NEED) verilator
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable . \
		--config-settings editable_mode=strict
	cd build/__editable__.kyanite-* && \
		MYPYPATH=.:../.. $(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache \
			-p kyanite -p openlane --exclude openlane/plugin && \
		$(BIN)/lint-imports ../../pyproject.toml --no-cache
	MYPYPATH=$(PLUGIN):$(PLUGIN)/librelane_plugin_kyanite/scripts $(BIN)/mypy $(PLUGIN) \
		--explicit-package-bases --python-executable build/librelane/bin/python $(UNTYPED_LIBRELANE)
	$(BIN)/python -m kyanite.hw.lint

soc: $(READY) ## Run firmware on a PicoRV32 system with the core, under Verilator
	@$(NEED) verilator clang
	@$(BIN)/python -m host.soc $(SOC_ARGS)

litex: $(READY) ## Exchange a key on a LiteX system with VexRiscv, under Verilator
	@$(NEED) verilator clang
	@$(BIN)/python -m kyanite.host.soc.litex_system

generate: $(READY) ## Write the tables, decoder, manual and editor grammar from isa/td
	@$(NEED) llvm-tblgen
	$(BIN)/python -m kyanite.isa.generate
	$(BIN)/python -m kyanite.asm.highlight

verilog: $(READY) ## Compile hw/bsv to hw/verilog (needs bsc)
	$(BIN)/python -m kyanite.hw.build

synth: $(READY) ## Map the core to sky130 cells; print area and the longest path
	@$(NEED) yosys
	$(BIN)/python -m kyanite.hw.synth

fpga: $(READY) ## Count the core's resources on a Xilinx 7-series part
	@$(NEED) yosys
	$(BIN)/python -m kyanite.hw.fpga

gds: $(READY) ## Lay out the core on sky130 (needs LibreLane and PDK_ROOT)
	@$(NEED) yosys
	$(BIN)/python -m openlane.gds $(GDS_ARGS)

gate-level: $(READY) ## Encapsulate and verify on the netlist of make gds, in a four-state simulator
	@$(NEED) iverilog
	$(BIN)/python -m openlane.gate_level

precheck: $(READY) ## Run the shuttle's checks on the GDS of make gds (needs CARAVEL_ROOT)
	$(PYTHON) -m venv build/precheck
	build/precheck/bin/pip install --quiet --constraint openlane/versions.txt cf-precheck
	PATH="$$PATH:$(CURDIR)/build/precheck/bin" $(BIN)/python -m openlane.precheck $(PRECHECK_ARGS)

release-check: $(READY) ## Fail if a record of the hardware is not of today's Verilog
	$(BIN)/pytest tests/release/records.py

librelane: $(READY) ## Install LibreLane's Python alone, to check our steps and configuration
	$(PYTHON) -m venv build/librelane
	build/librelane/bin/pip install --quiet --constraint openlane/versions.txt librelane

clean: ## Remove the virtual environment and everything built in this folder
	rm -rf $(VENV) build dist *.egg-info .mypy_cache .pytest_cache .ruff_cache .hypothesis
