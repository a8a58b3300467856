package prompt_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
)

func needBashCompletion(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("/usr/share/bash-completion/bash_completion"); err != nil {
		t.Skip("bash-completion is not installed")
	}
}

// completes presses Tab after each text, and checks the line, in which ¦ is the cursor.
func completes(s *screen.Screen, pairs ...[2]string) {
	for _, pair := range pairs {
		s.Type(pair[0], screen.Tab, "¦")
		s.WaitRows("$ " + pair[1])
		s.TypeUntilPrompt(screen.Ctrl('c'))
	}
}

func TestBashCompletion(t *testing.T) {
	needBashCompletion(t)
	need(t, "git", "make", "ssh")
	box := sandbox(t)
	box.WriteFile("Makefile", "polish:\n\ttrue\n")
	box.WriteFile("some dir/some file", "")
	box.WriteFile("ssh_config", "Host workbench\n")
	s := open(t, box)
	runAll(s, "git init -q", "git -c user.name=a -c user.email=a@b commit -qm one --allow-empty",
		"git branch topic/one")
	completes(s,
		[2]string{"git checko", "git checkout ¦"},
		[2]string{"git checkout topic/", "git checkout topic/one ¦"},
		[2]string{"gen 1 | git log --pretty=onel", "gen 1 | git log --pretty=oneline ¦"},
		[2]string{"sudo git checko", "sudo git checkout ¦"},
		[2]string{"make pol", "make polish ¦"},
		[2]string{"ssh -F ssh_config workb", "ssh -F ssh_config workbench ¦"},
		[2]string{"ls --almost", "ls --almost-all ¦"},
		[2]string{"cat som", `cat some\ dir/¦`},
		[2]string{`cat some\ dir/s`, `cat some\ dir/some\ file ¦`})
}

const ownCompletions = ".local/share/bash-completion/completions/"

func TestTypedTextIsDataToACompletion(t *testing.T) {
	needBashCompletion(t)
	box := sandbox(t)
	writeInHome(box, ownCompletions+"careless",
		`_careless() { eval "eval : ${COMP_WORDS[*]}"; COMPREPLY=(reply); }; complete -F _careless careless`)
	s := open(t, box)
	for _, word := range []string{"'$(touch ran)'", "'`touch ran`'", "'; touch ran'", "'>ran'", "(open('ran', 'w'))"} {
		completes(s, [2]string{"careless " + word + " r", "careless " + word + " reply ¦"},
			[2]string{"careless " + word, "careless " + word + "¦"})
	}
	if _, err := os.Stat(filepath.Join(box.Dir, "ran")); err == nil {
		t.Error("typed text was run")
	}
}

func TestASlowCompletionIsGivenUp(t *testing.T) {
	needBashCompletion(t)
	box := sandbox(t)
	box.WriteFile("report", "")
	writeInHome(box, ownCompletions+"slow", `_slow() { sleep 600; }; complete -F _slow slow`)
	completes(open(t, box), [2]string{"slow rep", "slow report ¦"})
}

// withoutBash has only an empty folder, tools, on its PATH.
func withoutBash(t *testing.T) *e2e.Sandbox {
	box := sandbox(t)
	box.Env = append(box.Env, "PATH="+box.Dir+"/tools")
	box.WriteFile("checklist", "")
	return box
}

func TestPathsCompleteWithoutAnyCompleter(t *testing.T) {
	completes(open(t, withoutBash(t)), [2]string{"git check", "git checklist ¦"})
}

func TestFishCompletion(t *testing.T) {
	fish, err := exec.LookPath("fish")
	if err != nil {
		fish = "/opt/fish/bin/fish" // That is where .ci/install-packages puts it.
	}
	need(t, fish)
	box := withoutBash(t)
	writeProgram(t, box, "tools/fish", "exec "+fish+` "$@"`)
	writeProgram(t, box, "tools/brew-tea", "")
	writeInHome(box, ".config/fish/completions/brew-tea.fish", "complete -c brew-tea -f -a 'green grey' -d 'A kind'")
	s := open(t, box)
	completes(s, [2]string{"brew-tea gree", "brew-tea green ¦"})
	s.Type("brew-tea ", screen.Tab)
	s.WaitRows("$ brew-tea gre", "green  A kind", "grey   A kind")
}

// Neither Debian nor conda-forge packages carapace, so a script plays its part.
func TestCarapaceIsAskedInItsFishDialect(t *testing.T) {
	box := withoutBash(t)
	writeProgram(t, box, "tools/carapace", `[ "$*" = "tea fish tea --hot gr" ] && printf 'green\tA kind\n'`)
	completes(open(t, box), [2]string{"tea --hot gr", "tea --hot green ¦"})
}

func TestCompletionOfNames(t *testing.T) {
	box := sandbox(t, "FLAVOUR=lime")
	s := open(t, box)
	runAll(s, "tally = (| width, dry_run=(False): gen 1 |)", "flower = rose")
	completes(s,
		[2]string{"echo $FLAV", "echo $FLAVOUR ¦"},
		[2]string{`echo "a ${flow`, `echo "a ${flower}" ¦`},
		[2]string{"cd $HOM", "cd $HOME/¦"},
		[2]string{"echo '$FLAV", "echo '$FLAV¦"},
		[2]string{"unset FLAV", "unset FLAVOUR ¦"},
		[2]string{"export FLAV", "export FLAVOUR=¦"},
		[2]string{"tally --wi", "tally --width ¦"},
		[2]string{"tally --d", "tally --dry-run ¦"},
		[2]string{"ps | (p: p.cmdl", "ps | (p: p.cmdline¦"})
	s.Type("ca", screen.Tab)
	s.Wait("operators and programs", func(v screen.View) bool {
		offered := strings.Fields(v.Text())
		return slices.Contains(offered, "cat") && slices.Contains(offered, "case")
	})
}
