# The entry point for OpenBench, which builds with `make EXE=name`. Everyone else can use cargo.

EXE ?= hisshi
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: engine
engine:
	cargo rustc --release --locked --bin hisshi -- --emit "link=$(EXE)$(SUFFIX)"
