package servers

import "os"

// SystemPython is the one that has Debian's python3-* packages.
const SystemPython = "/usr/bin/python3"

// DuckDB gives the command that runs some SQL and prints bare rows. It reads no settings and fetches no extension.
func DuckDB(sql string) ([]string, error) {
	path, err := Find("duckdb", "/opt/duckdb/bin")
	if err != nil {
		return nil, err
	}
	const offline = "set autoinstall_known_extensions = false; set autoload_known_extensions = false; "
	return []string{path, "-init", os.DevNull, "-batch", "-bail", "-noheader", "-list", "-c", offline + sql}, nil
}
