package syntax

// Children lists the expressions directly inside e. The name that a Walrus
// binds and the targets of loops are left out, because they are not read.
func Children(e Expr) []Expr {
	var list []Expr
	add := func(exprs ...Expr) {
		for _, child := range exprs {
			if child != nil {
				list = append(list, child)
			}
		}
	}
	switch e := e.(type) {
	case *Unary:
		add(e.X)
	case *Not:
		add(e.X)
	case *Binary:
		add(e.X, e.Y)
	case *Logical:
		add(e.X, e.Y)
	case *Compare:
		add(e.Operands...)
	case *Conditional:
		add(e.Test, e.Then, e.Else)
	case *Walrus:
		add(e.Value)
	case *Attribute:
		add(e.X)
	case *Index:
		add(e.X, e.Key)
	case *Slice:
		add(e.Low, e.High, e.Step)
	case *Call:
		add(e.Func)
		add(e.Args...)
		for _, keyword := range e.Keywords {
			add(keyword.Value)
		}
	case *Starred:
		add(e.X)
	case *Display:
		add(e.Items...)
	case *Dict:
		for _, entry := range e.Entries {
			add(entry.Key, entry.Value)
		}
	case *Comprehension:
		for _, loop := range e.Loops {
			add(loop.Over)
			add(loop.Tests...)
		}
		add(e.Key, e.Value)
	case *Lambda:
		for _, param := range e.Params {
			add(param.Default)
		}
		add(e.Body)
	case *Commands:
		add(e.Names...)
	case *FString:
		add(e.Parts...)
	case *Formatted:
		add(e.Value)
		if e.Spec != nil {
			add(e.Spec)
		}
	}
	return list
}

// Walk calls visit on e and, unless it returns false, on everything inside e.
func Walk(e Expr, visit func(Expr) bool) {
	if visit(e) {
		for _, child := range Children(e) {
			Walk(child, visit)
		}
	}
}

// TargetNames lists the names that a loop's target binds.
func TargetNames(target Expr) []string {
	var names []string
	Walk(target, func(e Expr) bool {
		if name, ok := e.(*Name); ok {
			names = append(names, name.ID)
		}
		return true
	})
	return names
}

// WalrusNames lists the names that := binds in the function whose body is e.
// Those in comprehensions count; those in the bodies of inner functions do not.
func WalrusNames(e Expr) []string {
	var names []string
	Walk(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Walrus:
			names = append(names, e.Name.ID)
		case *Lambda:
			for _, param := range e.Params {
				if param.Default != nil {
					names = append(names, WalrusNames(param.Default)...)
				}
			}
			return false
		}
		return true
	})
	return names
}
