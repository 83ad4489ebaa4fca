# The entry point for OpenBench, which builds with `make EXE=name`. Everyone else can use cargo.
# `EVALFILE=path` embeds that network, or the one in that folder, in place of ours.

EXE ?= hisshi
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	HISSHI_EVALFILE="$(EVALFILE)" cargo rustc --release --locked --bin hisshi -- --emit "link=$(EXE)$(SUFFIX)"
