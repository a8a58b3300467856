package sqlite_test

import (
	"bufio"
	"os"
	"testing"

	"marceau/internal/dev/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

func TestInterruptEndsAStatementAndRollsBack(t *testing.T) {
	box := e2e.New(t)
	box.Run("", "-c", "sql -d a.db 'create table t (n)'")
	cmd := box.Command("-c", "sql -d a.db 'insert into t values (1) returning n; "+
		"with recursive c(n) as (select 1 union all select n from c) select count(*) from c'")
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "1\n" {
		t.Fatalf("the insert gave %q", line)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	if state := cmd.ProcessState.String(); state != "exit status 130" && state != "signal: interrupt" {
		t.Errorf("the shell ended with %s", state)
	}
	if got := box.Run("", "-c", "sql -d a.db 'select count(*) from t'"); got.Stdout != "0\n" {
		t.Errorf("afterwards: %+v", got)
	}
}
