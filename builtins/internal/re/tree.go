package re

import "math"

const unbounded = math.MaxInt32

// width is the fewest and the most characters that something can match.
type width struct{ min, max int }

// node is a part of a parsed pattern. The flags have been applied to it.
type node struct {
	kind nodeKind
	width
	parts []*node

	set    *charSet // Of a oneChar.
	anchor anchor
	times  width // Of a repetition.
	lazy   bool
	// number is the group of a capture, a backReference or a conditional.
	number int
	// behind and negated are for a lookaround.
	behind, negated bool
	// folds says that a backReference ignores case.
	folds bool
	// asciiOnly says that only ASCII letters have a case, or make a word.
	asciiOnly bool
}

type nodeKind int

const (
	oneChar nodeKind = iota
	sequence
	alternation
	repetition
	capture
	atomicGroup
	lookaround
	assertion
	backReference
	// conditional has two parts: for when its group has matched, and for when it has not.
	conditional
)

// anchor is a kind of place between characters.
type anchor int

const (
	textStart anchor = iota
	lineStart
	textEnd
	// lastLineEnd is the end of the text, or just before a newline that ends it.
	lastLineEnd
	lineEnd
	wordEdge
	noWordEdge
)

func charNode(set *charSet) *node {
	set.settle()
	return &node{kind: oneChar, width: width{1, 1}, set: set}
}

// around makes a node of one part, and of its width.
func around(kind nodeKind, part *node) *node {
	return &node{kind: kind, width: part.width, parts: []*node{part}}
}

// bare looks through groups that do nothing but hold one part.
func (n *node) bare() *node {
	for n.kind == sequence && len(n.parts) == 1 {
		n = n.parts[0]
	}
	return n
}
