//go:build integration

package integration

import (
	"fmt"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/servers"
)

func TestSlurm(t *testing.T) {
	cluster, err := servers.StartSlurm()
	need(t, err)
	t.Cleanup(func() { need(t, cluster.Stop()) })
	newBox := func(t *testing.T) *e2e.Sandbox {
		box := e2e.New(t)
		box.Env = append(box.Env, cluster.Env())
		// However a run ends, it must give its nodes back.
		t.Cleanup(func() { need(t, cluster.AwaitIdle()) })
		return box
	}
	const define = "lab = (slurm(nodes=2, args=['--time=5']))\n"
	testTwoHosts(t, newBox, define)

	// Each worker waits for the other, so the two cannot take turns on one node.
	const meet = `@lab (| sh -c 'touch $SLURMD_NODENAME; until [ -e n1 -a -e n2 ]; do sleep 0.1; done; echo met' |) | sort`
	t.Run("rows are labelled with the nodes", func(t *testing.T) {
		expect(t, newBox(t), define+meet, "(n1, 'met')\n(n2, 'met')\n")
	})
	t.Run("an allocation is shared out", func(t *testing.T) {
		box := newBox(t)
		box.WriteFile("job.marcel", define+meet)
		expect(t, box, "salloc --quiet --nodes=2 marceau job.marcel", "(n1, 'met')\n(n2, 'met')\n")
	})
	t.Run("a step holds the allocation", func(t *testing.T) {
		box := newBox(t)
		// With --immediate, a worker that cannot start fails rather than waits.
		box.WriteFile("job.marcel", "@(slurm(args=['--immediate=10'])) (| (1) |) | (h, n: n)")
		expect(t, box, "salloc --quiet --nodes=1 srun --ntasks=1 marceau job.marcel", "1\n")
	})
	t.Run("a node of the allocation is excluded", func(t *testing.T) {
		box := newBox(t)
		box.WriteFile("job.marcel", "@(slurm(args=['--exclude=n1'])) (| (1) |)")
		expect(t, box, "salloc --quiet --nodes=2 marceau job.marcel", "(n2, 1)\n")
	})
	t.Run("labels are not inherited", func(t *testing.T) {
		box := newBox(t)
		box.Env = append(box.Env, "SLURM_LABELIO=1")
		expect(t, box, "@(slurm()) (| (1) |) | (h, n: n)", "1\n")
	})
	t.Run("head withdraws a job that is still queued", func(t *testing.T) {
		expect(t, newBox(t), "@(slurm(nodes=3)) (| gen |) | head 1 | map (h, n: n)", "0\n")
	})
	for name, fault := range map[string]struct{ arguments, says string }{
		"a node lacks marceau":   {"command='/nowhere/marceau'", "/nowhere/marceau"},
		"the job is turned down": {"args=['--partition=other']", "partition"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, newBox(t), fmt.Sprintf("@(slurm(%s)) (| (1) |)", fault.arguments), "",
				"slurm-1: no worker started", fault.says)
		})
	}
}
