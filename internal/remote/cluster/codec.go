package cluster

import (
	"marceau/internal/storage/codec"
	"marceau/internal/value"
)

func init() {
	codec.Register(codec.Kind[Host]{Name: "Host",
		Split: func(h Host) []any { return []any{h.Name, h.portValue()} },
		Join:  func(p *codec.Parts) Host { return toHost(value.Tuple(p.Rest())) }})
	// A cluster names a program to run, so it is not taken from another machine.
	codec.Register(codec.Kind[*Cluster]{Name: "Cluster", Code: true, Split: (*Cluster).arguments, Join: join})
}

// arguments gives whether slurm made the cluster, and then the arguments that did.
func (c *Cluster) arguments() []any {
	if c.slurm {
		return []any{true, len(c.Hosts), value.ListOf(c.srunArgs), c.command}
	}
	var launcher any
	if c.launcher != nil {
		launcher = value.ListOf(c.launcher)
	}
	return []any{false, orNone(c.user), nil, value.ListOf(c.Hosts), orNone(c.identity), launcher, c.command}
}

func join(p *codec.Parts) *Cluster {
	construct := clusterFunction()
	if codec.Part[bool](p) {
		construct = slurmFunction()
	}
	var c *Cluster
	if err := value.Detached(func(t *value.Thread) { c = construct.Call(t, p.Rest(), nil).(*Cluster) }); err != nil {
		panic(err)
	}
	return c
}
