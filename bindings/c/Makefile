# Builds and installs libmldsa on Linux: `make && make install PREFIX=DIR`.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO_TARGET_DIR ?= ../target

BUILT := $(CARGO_TARGET_DIR)/release
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)

.PHONY: all install check

all:
	cargo build --locked --release --target-dir "$(CARGO_TARGET_DIR)"

# This runs no cargo, so that it works under sudo.
install:
	@test -f "$(BUILT)/libmldsa.a" || { echo "nothing to install: run make first" >&2; exit 1; }
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/mldsa.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 "$(BUILT)/libmldsa.a" "$(DESTDIR)$(LIBDIR)"
	install -m 755 "$(BUILT)/libmldsa.so" "$(DESTDIR)$(LIBDIR)/libmldsa.so.0"
	ln -sf libmldsa.so.0 "$(DESTDIR)$(LIBDIR)/libmldsa.so"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		mldsa.pc.in > "$(DESTDIR)$(LIBDIR)/pkgconfig/mldsa.pc"

check: all
	tests/installed.sh
