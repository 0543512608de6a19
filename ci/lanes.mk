# The test lanes. docs/development.md says what each one holds.

.PHONY: test preflight deep unit smoke fence-tests sanitize clang test-tools

test-tools:
	@ci/setup --check test

unit: test-tools $(BUILD)/unit
	@ci/criterion $(BUILD)/unit $(if $(ONLY),--filter '$(ONLY)')

# ONLY=name runs one file: `make smoke ONLY=install`.
bats_lane = ci/bats $(1) $(if $(ONLY),lanes/$(1)/$(ONLY).bats)

smoke: all test-tools
	@$(call bats_lane,smoke)

fence-tests: all test-tools
	@$(call bats_lane,fence)

test: all test-tools
	@MAKE='$(MAKE)' ci/lanes unit smoke fence-tests compat fence live

preflight: all test-tools
	@MAKE='$(MAKE)' ci/lanes --gate lint unit smoke fence-tests fence

deep: all test-tools
	@MAKE='$(MAKE)' SLOW=1 FUZZ_SECONDS=$(or $(FUZZ_SECONDS),60) \
		ci/lanes fence-tests live broken-fences mutants steady fence-strict fence-slow clang sanitize \
		sanitize-fence faults large night live-slow fuzz

SANITIZED = $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize SANITIZE=address,undefined \
	CFLAGS='-O1 -g' RESULTS=$(RESULTS)/sanitize

.PHONY: sanitize-unit sanitize-fence
sanitize-unit:
	+@$(SANITIZED) unit

sanitize: sanitize-unit
	+@$(SANITIZED) smoke

sanitize-fence:
	+@$(SANITIZED) fence-tests
	+@$(SANITIZED) fence

# Compares the newest srt, or SRT=VERSION, with the committed evidence.
.PHONY: newest-srt
newest-srt: all
	@ci/newest-srt docs/evidence/$(OS).json $(SRT)

WITH_CLANG = $(MAKE) --no-print-directory BUILD=$(BUILD)/clang CC=clang WERROR=1 \
	RESULTS=$(RESULTS)/clang

clang:
	+@$(WITH_CLANG) unit
	+@$(WITH_CLANG) smoke
	+@$(WITH_CLANG) fence

# The baseline probes again: on the previous srt, and as a user without root's capabilities.
.PHONY: fence-previous fence-unprivileged
fence-previous: all test-tools
	@mkdir -p $(RESULTS)
	@PATH="$(ABCD_TOOLS)/srt-previous/bin:$$PATH" $(BIN)/abcd-probe run --defaults baseline \
		--out $(RESULTS)/previous-srt.json

fence-unprivileged: all
	@ci/unprivileged $(RESULTS) abcd-probe run --defaults baseline --out unprivileged.json
