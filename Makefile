PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
GO ?= go
PROGRAM = 2048
SOURCES = $(filter-out %_test.go,$(wildcard *.go)) go.mod go.sum
SIZE_LIMIT = 1900000
ARCHES = amd64 arm64 arm 386 riscv64
BASELINES = GOAMD64=v1 GOARM64=v8.0 GOARM=6 GO386=sse2 GORISCV64=rva20u64
STATICCHECK = honnef.co/go/tools/cmd/staticcheck@v0.7.0
VERSION = $(shell sed -n 's/^const version = "\(.*\)"/\1/p' main.go)

# A user's paths and SEEDS reach the shell through `quote`, each as one word of text.
# GO does not: like CC, it is a command, and may have arguments.
quote = '$(subst ','\'',$(1))'

# dash and zsh pass on the ~ of PREFIX=~/.local as it is, so `path` expands it.
# For ~name/bin, `tilde` is ~name, `home` is that user's folder, and `rest` is /bin.
path = $(if $(starts_with_tilde),$(home)$(rest),$(1))
starts_with_tilde = $(filter ~%,$(firstword $(1)))
tilde = $(firstword $(subst /, ,$(1)))
home = $(or $(wildcard $(tilde)),$(error there is no home folder for $(tilde)))
rest = $(shell printf '%s\n' $(call quote,$(1)) | sed 's|^[^/]*||')

BINARY = $(call quote,$(call path,$(PROGRAM)))
BIN_FOLDER = $(call quote,$(call path,$(DESTDIR))$(call path,$(BINDIR)))
MAN_FOLDER = $(call quote,$(call path,$(DESTDIR))$(call path,$(MANDIR))/man6)
C_SOURCE = $(call quote,$(call path,$(ORIGINAL)))
NEED_C_SOURCE = test -e $(C_SOURCE) || { printf 'No C source at %s.\n' $(C_SOURCE) >&2; exit 1; }
WITH_ORIGINAL = $(if $(ORIGINAL),-original $(C_SOURCE))
WITH_SEEDS = $(if $(SEEDS),-seeds $(call quote,$(SEEDS)))
COMPARE = compared/compare

BUILD = CGO_ENABLED=0 $(SMALL_GC) $(GO) build -trimpath -buildvcs=false
# Packs functions closer. This and the next are left out for a Go too old to know them.
FUNCALIGN = $(shell $(GO) tool link 2>&1 | grep -q funcalign && echo -funcalign=4)
# The game makes next to no garbage, and the older collector is 41 kB smaller.
OLD_GC = GOEXPERIMENT=nogreenteagc
SMALL_GC = $(shell $(OLD_GC) $(GO) list runtime >/dev/null 2>&1 && echo $(OLD_GC))
# Do not turn off inlining to save more: without it, the Go runtime crashes on 386.
RELEASE = -ldflags='-s -w -buildid= $(FUNCALIGN)'

.PHONY: all build test check lint size compare bench install uninstall dist clean

all: build

# `make build` always builds, as make cannot tell that GOARCH has changed.
build $(PROGRAM): $(SOURCES)
	$(BUILD) $(RELEASE) -o $(BINARY) .

test check:
	$(GO) test ./...

lint:
	@test -z "$$(gofmt -l .)" || { gofmt -d .; exit 1; }
	set -e; for os in linux darwin freebsd; do \
		GOOS=$$os $(GO) vet ./...; \
		GOOS=$$os $(GO) build -o /dev/null .; \
	done
	$(GO) run $(STATICCHECK) ./...

# Builds aside, so that it does not change what `make install` installs.
size:
	@set -e; dir=$$(mktemp -d); trap 'rm -rf "$$dir"' EXIT; \
	GOOS=linux GOARCH=amd64 $(BASELINES) $(BUILD) $(RELEASE) -o "$$dir/2048" .; \
	bytes=$$(wc -c <"$$dir/2048"); \
	echo "The release build for linux/amd64 is $$bytes bytes; the limit is $(SIZE_LIMIT)."; \
	test $$bytes -le $(SIZE_LIMIT)

# Without cgo, CC compiles the C program and nothing else.
compare:
	$(if $(ORIGINAL),,$(error give the C source: make compare ORIGINAL=path/to/2048.c))
	@$(NEED_C_SOURCE)
	@echo 'Compiling the Go side.'
	@CGO_ENABLED=0 $(GO) build -buildvcs=false -o compared/2048 .
	@CGO_ENABLED=0 $(GO) build -buildvcs=false -o $(COMPARE) ./compare
	@$(COMPARE) $(WITH_ORIGINAL) $(WITH_SEEDS)

bench:
	@$(if $(ORIGINAL),$(NEED_C_SOURCE))
	$(GO) test ./e2e -run '^$$' -bench 'Table|Link' -benchtime 1x $(WITH_ORIGINAL)

# Go may not be on the PATH, as under sudo, so grep reads the binary's build settings.
setting = $$(LC_ALL=C grep -a -- '^build.$(1)=' $(BINARY) | sed -n '1s/.*=//p')

install: $(if $(GOOS)$(GOARCH),build,$(PROGRAM))
	umask 022; mkdir -p -- $(BIN_FOLDER) $(MAN_FOLDER)
	install -m 755 -- $(BINARY) $(BIN_FOLDER)/2048
	install -m 644 -- 2048.6 $(MAN_FOLDER)/2048.6
	@echo "Installed 2048 for $(call setting,GOOS)/$(call setting,GOARCH)."; \
		printf 'It is %s/2048, and its man page is %s/2048.6.\n' $(BIN_FOLDER) $(MAN_FOLDER)

uninstall:
	rm -f -- $(BIN_FOLDER)/2048 $(MAN_FOLDER)/2048.6

# Times, owners, modes and order are fixed, so that checksums repeat. Needs GNU tar.
dist:
	rm -rf dist
	set -e; for arch in $(ARCHES); do \
		name=2048-$(VERSION)-linux-$$arch; \
		mkdir -p dist/$$name; \
		GOOS=linux GOARCH=$$arch $(BASELINES) $(BUILD) $(RELEASE) -o dist/$$name/2048 .; \
		cp -R README.md 2048.6 docs dist/$$name; \
		tar -C dist --format=ustar --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner \
			--mode=u=rwX,go=rX,a-s -cf dist/$$name.tar $$name; \
		gzip -9n dist/$$name.tar; \
		rm -r dist/$$name; \
	done
	cd dist && sha256sum *.tar.gz >SHA256SUMS

# If PROGRAM is a folder, Go has built the game inside it.
clean:
	rm -rf dist compared
	if [ -d $(BINARY) ]; then rm -f -- $(BINARY)/2048; else rm -f -- $(BINARY); fi
