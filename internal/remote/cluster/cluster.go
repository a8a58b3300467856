// Package cluster holds the values that describe other machines, and makes the
// command lines that start a worker on them.
package cluster

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/value"
)

// Type is the type of a Cluster.
var Type = value.NewType("Cluster", nil)

// Cluster is some hosts, and the way to start a worker on each. It never changes.
type Cluster struct {
	Hosts []Host

	user, identity string
	// command is the worker's path on the hosts.
	command string
	// launcher is empty for ssh and for Slurm.
	launcher []string
	slurm    bool
	srunArgs []string
}

// maxHosts keeps the launchers and their pipes within a process's usual means.
const maxHosts = 1024

// Functions gives cluster and slurm.
func Functions() []*value.Builtin { return []*value.Builtin{clusterFunction(), slurmFunction()} }

func clusterFunction() *value.Builtin {
	return value.Pure("cluster(user=None, host=None, hosts=None, identity=None, launcher=None, command='marceau')",
		"Describe machines to run pipelines on, reached by ssh or by another launcher.", newCluster)
}

func slurmFunction() *value.Builtin {
	return value.Pure("slurm(nodes=1, args=(), command='marceau')",
		"Describe Slurm nodes to run pipelines on; args are more arguments for srun.", newSlurm)
}

func newCluster(t *value.Thread, args []any) any {
	user := args[0]
	host := args[1]
	hosts := args[2]
	identity := args[3]
	launcher := args[4]
	command := args[5]
	c := &Cluster{Hosts: toHosts(t, host, hosts), command: toCommand(command)}
	if user != nil {
		c.user = toName(user, "a user")
	}
	if identity != nil {
		c.identity = value.ToPath(identity)
	}
	if launcher != nil {
		c.launcher = toWords(launcher, "launcher")
		c.checkLauncher()
	}
	return c
}

func newSlurm(_ *value.Thread, args []any) any {
	c := &Cluster{slurm: true, srunArgs: toWords(args[1], "args"), command: toCommand(args[2])}
	for i := range checkCount(value.ToInt(args[0])) {
		c.Hosts = append(c.Hosts, Host{Name: fmt.Sprint("slurm-", i+1)})
	}
	return c
}

func checkCount(hosts int) int {
	if hosts < 1 || hosts > maxHosts {
		panic(value.ValueError.New("a cluster has from 1 to %d hosts, not %d", maxHosts, hosts))
	}
	return hosts
}

func toHosts(t *value.Thread, one, many any) []Host {
	if (one == nil) == (many == nil) {
		panic(value.TypeError.New("cluster() takes exactly one of host and hosts"))
	} else if one != nil {
		return []Host{toHost(one)}
	} else if _, isText := many.(string); isText {
		panic(value.TypeError.New("hosts must be a list, not a string").WithHint("for one machine, write host="))
	}
	items := value.Collect(t, many)
	hosts := make([]Host, checkCount(len(items)))
	for i, item := range items {
		hosts[i] = toHost(item)
	}
	return hosts
}

func toCommand(v any) string {
	command := value.ToPath(v)
	if command == "" || command[0] == '-' {
		panic(value.ValueError.New("command must be the name or the path of marceau, not %s", value.Repr(command)))
	}
	return command
}

func toWords(v any, what string) []string {
	items, ok := value.AsItems(v)
	if !ok {
		panic(value.TypeError.New("%s must be a list of strings, not %s", what, value.TypeName(v)))
	}
	words := make([]string, len(items))
	for i, item := range items {
		if n, isNumber := item.(int); isNumber {
			item = value.Str(n)
		}
		words[i] = value.ToPath(item)
	}
	return words
}

func (c *Cluster) checkLauncher() {
	words := strings.Join(c.launcher, " ")
	switch {
	case len(c.launcher) == 0:
		panic(value.ValueError.New("launcher must start with the name of a program"))
	case c.identity != "":
		panic(value.ValueError.New("identity is for ssh; with a launcher, put the key among its words"))
	case strings.Contains(words, "{user}") && c.user == "":
		panic(value.ValueError.New("the launcher has {user}, but no user is given"))
	case strings.Contains(words, "{port}") && slices.ContainsFunc(c.Hosts, func(h Host) bool { return h.Port == 0 }):
		panic(value.ValueError.New("the launcher has {port}, so every host must be a pair of a name and a port"))
	}
}

// Type implements value.Object.
func (c *Cluster) Type() *value.Type { return Type }

// Repr implements value.Representable.
func (c *Cluster) Repr(p *value.Printer) {
	if c.slurm {
		p.Text(fmt.Sprintf("slurm(nodes=%d)", len(c.Hosts)))
	} else {
		p.Text("cluster(hosts=" + value.Repr(value.ListOf(c.Hosts)) + ")")
	}
}

// Len implements value.Sized.
func (c *Cluster) Len() int { return len(c.Hosts) }

// Iter implements value.Iterable.
func (c *Cluster) Iter(t *value.Thread) *value.Iterator { return value.Iter(t, value.ListOf(c.Hosts)) }

// Openable implements stream.Openable.
func (c *Cluster) Openable() {}

func orNone(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func init() {
	Type.Define(func(m *value.Members) {
		m.Property("hosts", func(_ *value.Thread, self any) any { return value.ListOf(self.(*Cluster).Hosts) })
		m.Property("user", func(_ *value.Thread, self any) any { return orNone(self.(*Cluster).user) })
		m.Property("identity", func(_ *value.Thread, self any) any { return orNone(self.(*Cluster).identity) })
	})
}
