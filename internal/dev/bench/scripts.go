package main

// scriptWork is the cost of the shell's own control, beside bash's.
func scriptWork() []workload {
	bash := func(script string) []peer { return []peer{{name: "bash", command: []string{"bash", "-c", script}}} }
	return []workload{{
		name:   "100,000 turns of a while that assigns",
		script: "i = (0)\nwhile (i < 100000) (| i = (i + 1) |)\n(i)",
		peers:  bash("i=0; while ((i < 100000)); do i=$((i + 1)); done; echo $i"),
	}, {
		name: "100,000 calls of a small block",
		script: "double = (| n=(0): twice = (2 * n); (twice) |)\n" +
			"i = (0)\nwhile (i < 100000) (| double (i); i = (i + 1) |)",
		peers: bash("double() { local twice=$((2 * $1)); echo $twice; }; " +
			"i=0; while ((i < 100000)); do double $i; i=$((i + 1)); done"),
	}, {
		name:   "12 queens, by pruning",
		script: "queens 12 | red count",
	}}
}
