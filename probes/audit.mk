# abcd-probe audit.

AUDIT_OBJECTS := $(call objects,probes/audit)
$(BIN)/abcd-probe: $(AUDIT_OBJECTS)
$(BUILD)/unit: $(OBJ)/probes/audit/names.o $(OBJ)/probes/audit/content.o
