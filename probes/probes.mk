# abcd-probe, and the lanes that run it.

.PHONY: fence evidence coverage-table steady

PROBE_OBJECTS := $(call objects,$(addprefix probes/,engine report common linux macos)) \
	$(OBJ)/probes/embedded.o
EMBEDDED := $(sort $(wildcard probes/engine/kit/* standins/lib/*) \
	$(filter-out %.md standins/lib,$(wildcard standins/*)))

all: $(BIN)/abcd-probe
$(OBJ)/probes/%.o $(OBJ)/lanes/unit/%.o: ALL_CPPFLAGS += -Iprobes

$(OBJ)/probes/embedded.o: probes/embed $(EMBEDDED) probes/engine/site.h
	@mkdir -p $(@D)
	@echo "  embed $@"
	@probes/embed $(EMBEDDED) | $(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -x c -c -o $@ -

$(BIN)/abcd-probe: $(call objects,probes/cli) $(PROBE_OBJECTS) $(BASE_OBJECTS)
	@mkdir -p $(@D)
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) -o $@ $^ $(BASE_LIBS)

UNIT_OBJECTS += $(PROBE_OBJECTS)

# PROBES narrows the lane to some patterns. A fence cannot be nested, so inside one this skips.
fence: $(BIN)/abcd-fence $(BIN)/abcd-probe
ifneq ($(ABCD_FENCE_RUN)$(SANDBOX_RUNTIME),)
	@echo "make fence: SKIPPED, not passed: this is already inside a fence" >&2
	@test -z "$$CI"
else
	@mkdir -p $(RESULTS)
	$(BIN)/abcd-fence check
	$(BIN)/abcd-probe run $(PROBES) --out $(RESULTS)/fence.json
endif

evidence: $(BIN)/abcd-fence $(BIN)/abcd-probe
	probes/evidence docs/evidence/$(OS)

coverage-table: $(BIN)/abcd-probe
	$(BIN)/abcd-probe list --coverage >$(BUILD)/coverage.md
	@mv $(BUILD)/coverage.md docs/coverage.md

RUNS ?= 20
steady: $(BIN)/abcd-fence $(BIN)/abcd-probe
	@probes/steady $(RUNS) $(PROBES)
