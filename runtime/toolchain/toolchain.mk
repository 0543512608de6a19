HELPERS += preload.cjs

$(LIBEXEC)/preload.cjs: runtime/toolchain/preload.cjs
	@mkdir -p $(@D)
	@install -m 644 $< $@
