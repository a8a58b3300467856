package builtins

import (
	"marceau/internal/database"
	"marceau/internal/value"
)

func init() {
	predefine(func(m *value.Module) {
		m.Functions(
			value.IO("database(driver, dbname=None, user=None, password=None, host=None, port=None)",
				"A profile for sql, made without connecting. The driver is 'postgres', 'psycopg2', 'sqlite' or a URL.",
				newProfile),
			value.Mutating("set_db_default(profile)", "Set DB_DEFAULT, the database that sql uses without --db.",
				setDefaultDatabase),
		)
	})
}

func newProfile(t *value.Thread, args []any) any {
	settings := map[string]string{}
	for i, key := range []string{"dbname", "user", "password", "host", "port"} {
		switch arg := args[i+1].(type) {
		case nil:
		case value.PathLike:
			settings[key] = arg.FSPath()
		default:
			if port, isInt := arg.(int); isInt && key == "port" {
				arg = value.Str(port)
			}
			settings[key] = value.ToStr(arg, "the "+key)
		}
	}
	return database.New(t, value.ToStr(args[0], "the driver"), settings)
}

func setDefaultDatabase(t *value.Thread, args []any) any {
	if _, isProfile := args[0].(*database.Profile); !isProfile && args[0] != nil {
		panic(value.TypeError.New("the profile must come from database(), not be a %s", value.TypeName(args[0])))
	}
	if err := t.Host.SetVariable(database.DefaultVariable, args[0]); err != nil {
		panic(value.ValueError.New("%v", err))
	}
	return nil
}
