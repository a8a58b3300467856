PREFIX ?= /usr/local
GOLANGCI_LINT ?= golangci-lint

# The version is the latest tag such as v1.2.3, or else the one in the source.
# Git is asked only about this folder, which may lie inside another repository.
git = $(shell test -e .git && git $(1) 2>/dev/null)
VERSION ?= $(or $(patsubst v%,%,$(call git,describe --tags --abbrev=0 --match 'v[0-9]*')),$(shell sed -n 's/^var Number = "\(.*\)"/\1/p' internal/base/version/version.go))
COMMIT ?= $(call git,describe --always --dirty --abbrev=12 --exclude '*')
STAMP = -X marceau/internal/base/version.Number=$(VERSION) -X marceau/internal/base/version.commit=$(COMMIT)
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64

.PHONY: bench build cover dist docs test test-integration lint install

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(STAMP)' -o bin/marceau ./cmd/marceau

dist:
	VERSION='$(VERSION)' STAMP='$(STAMP)' internal/dev/release/dist $(PLATFORMS)

bench: build
	go run ./internal/dev/bench $(BENCH)

docs:
	go test ./internal/dev/e2e -count=1 -run OperatorReference -update

test:
	go test ./...

# Measures the built binary under the end-to-end and terminal tests. The tests find it on PATH by its name.
cover:
	rm -rf bin/cover
	mkdir -p bin/cover/data
	CGO_ENABLED=0 go build -cover -o bin/cover/marceau ./cmd/marceau
	MARCEAU_TEST_BINARY=bin/cover/marceau MARCEAU_TEST_COVERDIR='$(CURDIR)/bin/cover/data' \
		go test -count=1 $(TESTFLAGS) $$(git grep -l -e 'e2e\.Main(m)' -e '{ Main(m) }' '*_test.go' ':!*integration*' | \
			xargs -n 1 dirname | sed 's|^|./|')
	go tool covdata textfmt -i bin/cover/data -o bin/cover/profile
	go tool cover -func bin/cover/profile >bin/cover/functions
	tail -n 1 bin/cover/functions

test-integration:
	go test -tags integration -count=1 ./internal/dev/integration

lint:
	go vet -tags integration ./...
	$(GOLANGCI_LINT) run

# Only some shells expand the tilde in PREFIX=~/.local.
root = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(patsubst ~,~/,$(PREFIX)))

install: build
	install -d "$(root)/bin" "$(root)/share/man/man1"
	install -m 755 bin/marceau "$(root)/bin/marceau"
	install -m 644 docs/marceau.1 "$(root)/share/man/man1/marceau.1"
