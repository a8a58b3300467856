//go:build integration

package integration

import (
	"os/exec"
	"testing"

	"marceau/internal/servers"
)

func TestPostgres(t *testing.T) {
	server, err := servers.StartPostgres()
	need(t, err)
	t.Cleanup(func() { need(t, server.Stop()) })
	if printed, err := exec.Command(server.Psql, "-XAtc", "select 6 * 7", server.URL()).CombinedOutput(); string(printed) != "42\n" {
		t.Fatalf("%s: %v", printed, err)
	}
}
