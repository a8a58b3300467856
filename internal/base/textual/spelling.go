package textual

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest gives "did you mean 'NAME'?" for the candidate nearest to a wrong
// name, or "" if none is near.
func Suggest(wrong string, candidates []string) string {
	best, bestDistance := "", max(len(wrong)/3, 1)+1
	lower := strings.ToLower(wrong)
	for _, candidate := range candidates {
		if candidate == wrong || max(len(candidate)-len(wrong), len(wrong)-len(candidate)) > bestDistance {
			continue
		}
		distance := editDistance(lower, strings.ToLower(candidate))
		if distance >= min(len(wrong), len(candidate)) {
			continue // They have nothing in common.
		}
		if distance < bestDistance || distance == bestDistance && best != "" && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "did you mean '" + best + "'?"
}

// editDistance counts two swapped neighbours, the commonest slip, as one edit.
func editDistance(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	for i := 0; distance == 2 && i+1 < len(a); i++ {
		if a[:i]+a[i+1:i+2]+a[i:i+1]+a[i+2:] == b {
			return 1
		}
	}
	return distance
}
