package builtins

import "marceau/internal/value"

func init() { register("copy", newCopyModule) }

func newCopyModule() *value.Module {
	return value.NewModule("copy",
		value.Pure("copy(x)", "A new container of the same items.", func(t *value.Thread, args []any) any {
			return shallowCopy(t, args[0])
		}),
		value.Pure("deepcopy(x)", "A copy that shares no container with the original.",
			func(t *value.Thread, args []any) any {
				copier := value.Copier{Thread: t, Other: func(object any) any { return shallowCopy(t, object) }}
				return copier.Copy(args[0])
			}),
	)
}

// shallowCopy relies on every changeable value having a copy method.
func shallowCopy(t *value.Thread, v any) any {
	if _, ok := v.(*value.Iterator); ok {
		panic(value.TypeError.New("cannot copy a '%s' object", value.TypeName(v)).
			WithHint("use itertools.tee, or make a list of it"))
	}
	if method := value.TypeOf(v).Method("copy"); method != nil {
		return value.Call(t, method, v)
	}
	return v
}
