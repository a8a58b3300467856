PREFIX ?= /usr/local
GOLANGCI_LINT ?= golangci-lint

.PHONY: build test lint install

build:
	CGO_ENABLED=0 go build -trimpath -o bin/marceau ./cmd/marceau

test:
	go test ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/marceau "$(DESTDIR)$(PREFIX)/bin/marceau"
