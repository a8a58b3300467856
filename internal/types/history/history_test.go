package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

var inFixture = []string{"gen 3", "gen 3 |\nmap (x: \"é\" * x)", "ls caf\xe9\\ au\tlait", "exit"}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func add(t *testing.T, h *History, entry string) {
	t.Helper()
	if err := h.Add(entry); err != nil {
		t.Error(err)
	}
}

func all(t *testing.T, h *History) []string {
	t.Helper()
	entries, err := h.All()
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestVersion1(t *testing.T) {
	if got := all(t, Open("testdata/version1")); !slices.Equal(got, inFixture) {
		t.Errorf("got %q", got)
	}
}

func TestAKillAtAnyByteLosesNothingElse(t *testing.T) {
	whole, err := os.ReadFile("testdata/version1")
	if err != nil {
		t.Fatal(err)
	}
	for size := range whole {
		h := Open(fileWith(t, string(whole[:size])))
		before := all(t, h)
		add(t, h, "next")
		if got := all(t, h); !slices.Equal(before, inFixture[:len(before)]) ||
			!slices.Equal(got, append(before, "next")) {
			t.Errorf("cut at %d, the file has %q and then %q", size, before, got)
		}
	}
}

func TestShellsAtOnce(t *testing.T) {
	const shells, each = 8, 50
	path := filepath.Join(t.TempDir(), "new", "history")
	var group sync.WaitGroup
	for shell := range shells {
		group.Go(func() {
			h := Open(path)
			for i := range each {
				add(t, h, fmt.Sprint(shell, i, strings.Repeat("x\n", 100*i)))
			}
		})
	}
	group.Wait()
	if got := slices.Compact(slices.Sorted(slices.Values(all(t, Open(path))))); len(got) != shells*each {
		t.Errorf("%d entries are left of %d", len(got), shells*each)
	}
	for name, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s is not private: %v %v", name, info, err)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for text, complaint := range map[string]string{"marceau history 12\n\"a\"\n": "newer",
		"ls\n": "not a history file"} {
		path := fileWith(t, text)
		h := Open(path)
		if err := h.Add("one"); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%q: got %v", text, err)
		}
		add(t, h, "two") // It complains once.
		if got := all(t, h); !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("%q: the shell remembers %q", text, got)
		}
		if now, _ := os.ReadFile(path); string(now) != text {
			t.Errorf("%q became %q", text, now)
		}
	}
}
