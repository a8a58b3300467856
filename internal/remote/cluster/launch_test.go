package cluster

import (
	"strings"
	"testing"

	"marceau/internal/sys/process"
)

func TestCommandLines(t *testing.T) {
	one, two := []Host{{Name: "a"}}, []Host{{Name: "a"}, {"b", 2222}}
	const srun = "srun|--nodes=1|--ntasks=1|--unbuffered|--quiet|--job-name=marceau|"
	for _, test := range []struct {
		name    string
		cluster Cluster
		environ []string
		// want is the last host's, with | between the words.
		want string
	}{
		{name: "ssh is left its defaults", cluster: Cluster{Hosts: one, command: "marceau"},
			want: "ssh|-T|-o|RemoteCommand=none|--|a|marceau|--worker"},
		{name: "ssh with everything", cluster: Cluster{Hosts: two, user: "me", identity: "-key", command: "~/my bin/m"},
			want: "ssh|-T|-o|RemoteCommand=none|-o|BatchMode=yes|-l|me|-i|-key|-p|2222|--|b|~/'my bin/m'|--worker"},
		{name: "a launcher",
			cluster: Cluster{Hosts: two, user: "me", launcher: []string{"go", "{user}@{host}:{port}"}, command: "a b"},
			want:    "go|me@b:2222|a b|--worker"},
		{name: "ssh as a launcher",
			cluster: Cluster{Hosts: one, launcher: []string{"/bin/ssh", "{host}"}, command: "a;b"},
			want:    "/bin/ssh|a|'a;b'|--worker"},
		{name: "a whole node", cluster: Cluster{Hosts: two, slurm: true, srunArgs: []string{"-t5"}, command: "m"},
			want: srun + "--exclusive|-t5|m|--worker"},
		{name: "part of a node", cluster: Cluster{Hosts: two, slurm: true, srunArgs: []string{"-c4"}, command: "m"},
			want: srun + "-c4|m|--worker"},
		{name: "in an allocation", cluster: Cluster{Hosts: two, slurm: true, command: "m"},
			environ: []string{"SLURM_JOB_ID=7"},
			want:    srun + "--overlap|--relative=1|m|--worker"},
		{name: "with nodes left out",
			cluster: Cluster{Hosts: two, slurm: true, srunArgs: []string{"-x", "n[08-09]"}, command: "m"},
			environ: []string{"SLURM_JOB_ID=7", "SLURM_JOB_NODELIST=a,n[08-10,12]"},
			want:    srun + "--overlap|-x|n[08-09]|--nodelist=n10|m|--worker"},
	} {
		launches := test.cluster.Launches(process.NewEnviron(test.environ))
		if got := strings.Join(launches[len(launches)-1].Args, "|"); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "node-1.example", "me@a", "fe80::1%eth0", "deploy/web"} {
		if !IsName(name) {
			t.Errorf("%q is refused", name)
		}
	}
	for _, name := range []string{"", "-oProxyCommand", "..", "a b", "a;b", "$(a)", "`a`", "a'", "a\n", "a\x1b",
		"\xff"} {
		if IsName(name) {
			t.Errorf("%q is accepted", name)
		}
	}
}
