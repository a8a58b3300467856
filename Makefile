PREFIX ?= /usr/local
GOLANGCI_LINT ?= golangci-lint

.PHONY: bench build docs test test-integration lint install

build:
	CGO_ENABLED=0 go build -trimpath -o bin/marceau ./cmd/marceau

bench: build
	go run ./internal/bench $(BENCH)

docs:
	go test ./internal/e2e -count=1 -run OperatorReference -update

test:
	go test ./...

test-integration:
	go test -tags integration -count=1 ./internal/integration

lint:
	go vet -tags integration ./...
	$(GOLANGCI_LINT) run

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/marceau "$(DESTDIR)$(PREFIX)/bin/marceau"
