package textual

import (
	"strings"
	"testing"
)

func TestRedactHidesPasswords(t *testing.T) {
	for _, text := range []string{
		`database('postgres', 'shop', password='hunter2')`,
		`database('postgres', password = f"it's \" hunter2" '''hunter2''')`,
		"database('postgres',\n  name('a', 'b'), 'a,nn',\n  r'hunter2', 'host')",
		`database('postgres', password='hunter2`,
		`{'password': 'hunter2'}`,
		`sql -d postgres://ann:a@hunter2/x@host/shop 'select 1'`,
		`database('postgres://host/shop?sslmode=require&password=hunter2')`,
		`PGPASSWORD=hunter2 psql`,
		`PGPASSWORD = "hunter2"`,
		`sql "alter role ann password 'hunter2'"`,
	} {
		if got := Redact(text); strings.Contains(got, "hunter2") || len(got) != len(text) {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func TestRedactLeavesOtherText(t *testing.T) {
	for _, text := range []string{
		`database('postgres', 'shop', 'ann', password=secret, host='db')`,
		`(row: row['password'] == 'x')`,
		`https://example.com:8080/path`,
		`password authentication failed for user "ann"`,
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}
