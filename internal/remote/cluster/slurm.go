package cluster

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/sys/process"
)

// streamVariables would make srun label or redirect a worker's streams.
var streamVariables = []string{
	"SLURM_LABELIO", "SLURM_STDINMODE", "SLURM_STDOUTMODE", "SLURM_STDERRMODE", "SRUN_INPUT", "SRUN_OUTPUT",
	"SRUN_ERROR",
}

// srun runs one task, since the streams of several would mix.
func (c *Cluster) srun(node int, environ *process.Environ) []string {
	args := []string{"srun", "--nodes=1", "--ntasks=1", "--unbuffered", "--quiet", "--job-name=marceau"}
	if environ.Get("SLURM_JOB_ID") == "" {
		if !c.hasSrunFlag("-c", "--cpus-per-task", "-s", "--oversubscribe", "--exclusive") {
			args = append(args, "--exclusive")
		}
		return append(args, c.srunArgs...)
	}
	// Another step, such as the one that runs this shell, may hold the node's processors.
	if !c.hasSrunFlag("--exclusive") {
		args = append(args, "--overlap")
	}
	return slices.Concat(args, c.srunArgs, c.place(node, environ.Get("SLURM_JOB_NODELIST")))
}

// place picks a node of the allocation. srun refuses --relative beside a list of nodes.
func (c *Cluster) place(node int, allocation string) []string {
	wanted, excluded := c.srunValue("-w", "--nodelist"), c.srunValue("-x", "--exclude")
	if wanted == "" && excluded == "" {
		return []string{"--relative=" + strconv.Itoa(node)}
	}
	if wanted == "" {
		wanted = allocation
	}
	unwanted := expandNodes(excluded)
	names := slices.DeleteFunc(expandNodes(wanted), func(name string) bool { return slices.Contains(unwanted, name) })
	if len(names) == 0 || strings.Contains(wanted+excluded, "/") { // A list in a file is left to srun.
		return nil
	}
	return []string{"--nodelist=" + names[node%len(names)]}
}

func (c *Cluster) hasSrunFlag(flags ...string) bool {
	return slices.ContainsFunc(c.srunArgs, func(arg string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(arg, flag) })
	})
}

// srunValue gives the last value of a flag in the user's arguments, or "".
func (c *Cluster) srunValue(short, long string) (found string) {
	for i, arg := range c.srunArgs {
		switch {
		case (arg == short || arg == long) && i+1 < len(c.srunArgs):
			found = c.srunArgs[i+1]
		case strings.HasPrefix(arg, long+"="):
			found = arg[len(long)+1:]
		case strings.HasPrefix(arg, short):
			found = arg[len(short):]
		}
	}
	return found
}

// expandNodes gives the names in a list such as gpu,n[01-03,7].
func expandNodes(list string) (names []string) {
	for _, item := range regexp.MustCompile(`(\[[^\]]*\]|[^, ])+`).FindAllString(list, -1) {
		prefix, rest, _ := strings.Cut(item, "[")
		ranges, suffix, bracketed := strings.Cut(rest, "]")
		if !bracketed {
			names = append(names, item)
			continue
		}
		for span := range strings.SplitSeq(ranges, ",") {
			from, to, _ := strings.Cut(span, "-")
			first, _ := strconv.Atoi(from) // srun reports a list that is malformed.
			last, _ := strconv.Atoi(to)
			for n := first; n <= min(max(first, last), first+maxRange); n++ {
				names = append(names, expandNodes(fmt.Sprintf("%s%0*d%s", prefix, len(from), n, suffix))...)
			}
		}
	}
	return names
}

// maxRange is the longest range of nodes that Slurm takes.
const maxRange = 64 << 10
