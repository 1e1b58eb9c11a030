# Builds and installs libmldsa on Linux: `make && make install PREFIX=DIR`.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO_TARGET_DIR ?= ../target

BUILT := $(CARGO_TARGET_DIR)/release
STATIC := $(BUILT)/static/libmldsa.a
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)
FILL_IN = sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	-e 's|@LIBDIR_TO_INCLUDE@|$(shell realpath -ms --relative-to="$(LIBDIR)" "$(PREFIX)/include")|'

.PHONY: all install check

all:
	cargo build --locked --release --target-dir "$(CARGO_TARGET_DIR)"
	./seal.sh "$(BUILT)" "$(STATIC)"

# This runs no cargo, so that it works under sudo.
install:
	@test -f "$(BUILT)/libmldsa.a" || { echo "nothing to install: run make first" >&2; exit 1; }
	./seal.sh "$(BUILT)" "$(STATIC)"
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(LIBDIR)/cmake/mldsa"
	install -m 644 include/mldsa.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 "$(STATIC)" "$(DESTDIR)$(LIBDIR)"
	install -m 755 "$(BUILT)/libmldsa.so" "$(DESTDIR)$(LIBDIR)/libmldsa.so.0"
	ln -sf libmldsa.so.0 "$(DESTDIR)$(LIBDIR)/libmldsa.so"
	$(FILL_IN) mldsa.pc.in > "$(DESTDIR)$(LIBDIR)/pkgconfig/mldsa.pc"
	$(FILL_IN) mldsa-config.cmake.in > "$(DESTDIR)$(LIBDIR)/cmake/mldsa/mldsa-config.cmake"
	$(FILL_IN) mldsa-config-version.cmake.in > "$(DESTDIR)$(LIBDIR)/cmake/mldsa/mldsa-config-version.cmake"

check: all
	tests/installed.sh
