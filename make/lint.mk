# `make -j lint` checks the format and runs the static analysers. A C file that passed is not
# checked again until it or a header changes.
C_FOLDERS := bench core eval plots tests examples
C_HEADERS := $(shell find $(C_FOLDERS) -name '*.h')
C_SOURCES := $(call sources,$(C_FOLDERS))
PYTHON_SOURCES = $(shell find bench core examples -name '*.py')

.PHONY: lint lint-format lint-python lint-shell
lint: lint-format lint-python lint-shell $(C_SOURCES:%=$(BUILD)/lint/%.ok)

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

lint-python:
	$(PYTHON) -m flake8 bench core examples tests
	$(PYTHON) -m mypy --strict --ignore-missing-imports $(PYTHON_SOURCES)

lint-shell:
	shellcheck bootstrap .ci/run core/embed.sh $(wildcard examples/*.sh)

$(BUILD)/lint/%.ok: % $(C_HEADERS) .clang-tidy
	@echo 'TIDY $<'
	@clang-tidy --quiet $< -- $(REQUIRED_CFLAGS) -Icore $(call flags_of,$(MPI_PACKAGE)) -fno-caret-diagnostics
	@mkdir -p $(@D) && touch $@
