# The HTML report's style and script, as C strings; and the pages that compare runs.

PAGE_OBJECTS := $(OBJ)/probes/report/page.css.o $(OBJ)/probes/report/page.js.o
$(BIN)/abcd-probe $(BUILD)/unit: $(PAGE_OBJECTS)

$(PAGE_OBJECTS): $(OBJ)/probes/report/page.%.o: probes/report/page.%
	@mkdir -p $(@D)
	@echo "  embed $<"
	@{ echo 'const unsigned char report_page_$*[] = {'; \
		od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } | \
		$(CC) $(ALL_CFLAGS) -x c -c -o $@ -

.PHONY: compare compare-srt

# A page is replaced only once its whole run has succeeded.
compare_page = probes/compare $(1) >$(BUILD)/$(2) && mkdir -p docs/evidence && \
	mv $(BUILD)/$(2) docs/evidence/$(2) && echo "wrote docs/evidence/$(2)"

compare: all
	@ci/setup compare
	@$(call compare_page,fences,compare.md)

compare-srt: all test-tools
	@$(call compare_page,srt,srt-versions.md)
