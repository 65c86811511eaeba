PREFIX ?= /usr/local
GO ?= go
PROGRAM = 2048
ARCHES = amd64 arm64 arm 386 riscv64
BASELINES = GOAMD64=v1 GOARM64=v8.0 GOARM=6 GO386=sse2 GORISCV64=rva20u64
STATICCHECK = honnef.co/go/tools/cmd/staticcheck@v0.7.0
VERSION = $(shell sed -n 's/^const version = "\(.*\)"/\1/p' main.go)
WITH_ORIGINAL = $(if $(ORIGINAL),-original '$(ORIGINAL)')

BUILD = CGO_ENABLED=0 $(GO) build -trimpath -buildvcs=false
PLAIN = -ldflags='-s -w -buildid='
FUNCALIGN = $(shell $(GO) tool link 2>&1 | grep -q funcalign && echo -funcalign=4)
# The solver needs inlining and the libraries do not. The last flag that
# matches a package wins, and math/bits has to stay inlinable.
RELEASE = -ldflags='-s -w -buildid= $(FUNCALIGN)' -gcflags='all=-l' -gcflags='2048=' -gcflags='math/bits=' -gcflags='sync/atomic='

.PHONY: build test lint size compare bench install dist clean

build:
	$(BUILD) $(RELEASE) -o $(PROGRAM) .

test:
	$(GO) test ./...

lint:
	@test -z "$$(gofmt -l .)" || { gofmt -d .; exit 1; }
	for os in linux darwin freebsd; do GOOS=$$os $(GO) vet . && GOOS=$$os $(GO) build -o /dev/null . || exit 1; done
	$(GO) run $(STATICCHECK) ./...

size: build
	@set -e; dir=$$(mktemp -d); trap 'rm -rf "$$dir"' EXIT; \
	echo 'package main; func main() {}' >$$dir/empty.go; \
	$(BUILD) $(PLAIN) -o $$dir/empty $$dir/empty.go; $(BUILD) $(PLAIN) -o $$dir/plain .; \
	empty=$$(wc -c <$$dir/empty) plain=$$(wc -c <$$dir/plain) release=$$(wc -c <$(PROGRAM)); \
	limit=$$((empty * 145 / 100)); \
	echo "bytes: empty program $$empty, limit $$limit, plain build $$plain, release build $$release"; \
	test $$plain -le $$limit; test $$release -lt $$plain

compare:
	$(if $(ORIGINAL),,$(error give the C source: make compare ORIGINAL=path/to/2048.c))
	$(GO) test -run AgainstOriginal $(WITH_ORIGINAL)

bench:
	$(GO) test -run '^$$' -bench Table -benchtime 1x $(WITH_ORIGINAL)

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin' '$(DESTDIR)$(PREFIX)/share/man/man6'
	install -m 755 $(PROGRAM) '$(DESTDIR)$(PREFIX)/bin/2048'
	install -m 644 2048.6 '$(DESTDIR)$(PREFIX)/share/man/man6/2048.6'

# Times, owners, modes and order are fixed, so that checksums repeat. Needs GNU tar.
dist:
	rm -rf dist
	set -e; for arch in $(ARCHES); do \
		name=2048-$(VERSION)-linux-$$arch; mkdir -p dist/$$name; \
		GOOS=linux GOARCH=$$arch $(BASELINES) $(BUILD) $(RELEASE) -o dist/$$name/2048 .; \
		cp -R README.md 2048.6 docs dist/$$name; \
		tar -C dist --format=ustar --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner \
			--mode=u=rwX,go=rX,a-s -cf dist/$$name.tar $$name; \
		gzip -9n dist/$$name.tar; rm -r dist/$$name; \
	done
	cd dist && sha256sum *.tar.gz >SHA256SUMS

clean:
	rm -rf $(PROGRAM) dist
