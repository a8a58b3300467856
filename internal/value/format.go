package value

// Format is format(v, spec).
func Format(v any, spec string) string {
	if spec != "" {
		panic(NotImplementedError.New("format specs are not supported"))
	}
	return Str(v)
}

// PercentFormat is template % args.
func PercentFormat(template string, args any) string {
	panic(NotImplementedError.New("%% formatting is not supported"))
}

// Convert applies the !r, !s or !a of a replacement field. Zero is none.
func Convert(v any, conversion byte) any {
	switch conversion {
	case 's':
		return Str(v)
	case 'r', 'a':
		return Repr(v)
	}
	return v
}
