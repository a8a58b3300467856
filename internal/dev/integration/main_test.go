//go:build integration

package integration

import (
	"errors"
	"os"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/servers"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// need ends the test if a server could not be started. One that is not
// installed skips it, except in CI.
func need(t *testing.T, err error) {
	t.Helper()
	if errors.Is(err, servers.ErrMissing) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
