# `make faults` kills the runtime at 100 seeded moments, fills its disk and removes its srt.
# SEEDS='7 8' repeats some kills; ONLY=kill, disk or srt runs one part.

.PHONY: faults
ifeq ($(OS),linux)
faults: all test-tools $(BUILD)/trip
	@lanes/faults/run '$(ONLY)' $(SEEDS)
else
faults:
	@mkdir -p $(RESULTS)
	@echo "ok - faults # skip they need Linux's ptrace and mount namespaces" | tee $(RESULTS)/faults.tap
endif

$(BUILD)/trip: $(OBJ)/lanes/faults/trip_linux.o
	@echo "  ld $@"
	@$(CC) $(ALL_LDFLAGS) -o $@ $^
