# `make large` tries big files and long histories, and the landing property on more seeds. It needs
# about 6 GB of disk.

.PHONY: large
large: all test-tools
	@ABCD_SEEDS="$$(seq 3 32)" JOBS=1 ci/bats large lanes/large/large.bats lanes/fence/property.bats
