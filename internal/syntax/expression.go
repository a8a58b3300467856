package syntax

// Expr is a Python expression.
type Expr interface {
	Node
	expr()
}

// Constant is None (nil), a bool, an int, a *big.Int that no int can hold, a
// float64 or a string.
type Constant struct {
	Span
	Value any
}

// Bytes is a bytes literal.
type Bytes struct {
	Span
	Value string
}

// Name is an identifier.
type Name struct {
	Span
	ID string
}

// Unary is -x, +x or ~x.
type Unary struct {
	Span
	Op UnaryOp
	X  Expr
}

// Not is "not x".
type Not struct {
	Span
	X Expr
}

// Binary is an arithmetic or bitwise operation.
type Binary struct {
	Span
	Op   BinaryOp
	X, Y Expr
}

// Logical is "x and y" or "x or y".
type Logical struct {
	Span
	And  bool
	X, Y Expr
}

// Compare is a chain of comparisons. It has one operand more than operators.
type Compare struct {
	Span
	Operands []Expr
	Ops      []CompareOp
}

// Conditional is "Then if Test else Else".
type Conditional struct {
	Span
	Test, Then, Else Expr
}

// Walrus is "name := value".
type Walrus struct {
	Span
	Name  *Name
	Value Expr
}

// Attribute is x.name.
type Attribute struct {
	Span
	X    Expr
	Name *Name
}

// Index is x[key].
type Index struct {
	Span
	X, Key Expr
}

// Slice is low:high:step in a key. A part that was left out is nil.
type Slice struct {
	Span
	Low, High, Step Expr
}

// Call is a function call. Args may be *Starred.
type Call struct {
	Span
	Func     Expr
	Args     []Expr
	Keywords []Keyword
}

// Keyword is name=value in a call or, with no Name, **value.
type Keyword struct {
	Name  string
	Value Expr
}

// Starred is *x in a call, a display or a loop's target.
type Starred struct {
	Span
	X Expr
}

// Display is a tuple, list or set written out. Items may be *Starred.
type Display struct {
	Span
	Kind  Collection
	Items []Expr
}

// Dict is a dict written out.
type Dict struct {
	Span
	Entries []Entry
}

// Entry is key: value in a dict or, with no Key, **value.
type Entry struct{ Key, Value Expr }

// Comprehension is a list, set or dict comprehension, or a generator.
type Comprehension struct {
	Span
	Kind  Collection
	Key   Expr // Set for a dict alone.
	Value Expr
	Loops []Loop
}

// Loop is "for Target in Over" with its "if" clauses. Target is a *Name, or a
// *Display of targets of which at most one is *Starred.
type Loop struct {
	Target Expr
	Over   Expr
	Tests  []Expr
}

// Collection is what a display or a comprehension makes.
type Collection int

// The collections.
const (
	TupleKind Collection = iota
	ListKind
	SetKind
	DictKind
	GeneratorKind
)

// Lambda is a function.
type Lambda struct {
	Span
	Params []Param
	Body   Expr
}

// Param is a parameter of a function. They stand in the order of their kinds.
type Param struct {
	Name    *Name
	Kind    ParamKind
	Default Expr
}

// ParamKind says how an argument reaches a parameter.
type ParamKind int

// The kinds of parameter.
const (
	PositionalOnly ParamKind = iota
	Ordinary
	Rest // *args
	KeywordOnly
	RestKeywords // **kwargs
)

// FString joins its parts, each a string *Constant or a *Formatted.
type FString struct {
	Span
	Parts []Expr
}

// Formatted is {Value!Conversion:Spec}.
type Formatted struct {
	Span
	Value      Expr
	Conversion byte     // 'r', 's', 'a', or 0 for none
	Spec       *FString // nil for none
}

// Commands is (| ... |) or $(...) in an expression.
type Commands struct {
	Span
	Pipeline *Pipeline
	// Captured is set for $(...).
	Captured bool
	// Names has every name by which the commands might mean a variable around them.
	Names []Expr
}

func (*Commands) expr()      {}
func (*Constant) expr()      {}
func (*Bytes) expr()         {}
func (*Name) expr()          {}
func (*Unary) expr()         {}
func (*Not) expr()           {}
func (*Binary) expr()        {}
func (*Logical) expr()       {}
func (*Compare) expr()       {}
func (*Conditional) expr()   {}
func (*Walrus) expr()        {}
func (*Attribute) expr()     {}
func (*Index) expr()         {}
func (*Slice) expr()         {}
func (*Call) expr()          {}
func (*Starred) expr()       {}
func (*Display) expr()       {}
func (*Dict) expr()          {}
func (*Comprehension) expr() {}
func (*Lambda) expr()        {}
func (*FString) expr()       {}
func (*Formatted) expr()     {}
