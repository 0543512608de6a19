# The broker's script is a helper, and is installed as it is written.

HELPERS += broker.cjs

$(LIBEXEC)/broker.cjs: runtime/launch/broker.cjs
	@mkdir -p $(@D)
	@install -m 644 $< $@
