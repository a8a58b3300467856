package servers

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
)

// The pool resets a connection after each transaction, as if another had been handed out.
const pgBouncerConfig = `[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
server_reset_query_always = 1
`

// StartPgBouncer puts a pooler in transaction mode before the server. The caller must Stop it.
func (p *Postgres) StartPgBouncer() (pooler *Process, port int, err error) {
	path, err := Find("pgbouncer")
	if err != nil {
		return nil, 0, err
	}
	port, err = FreePort()
	if err != nil {
		return nil, 0, err
	}
	for name, text := range map[string]string{
		"pgbouncer.ini": fmt.Sprintf(pgBouncerConfig, p.Port, port),
		"users":         fmt.Sprintf("%q %q\n", p.User, p.Password),
	} {
		if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o644); err != nil {
			return nil, 0, err
		}
	}
	cmd := p.command(filepath.Dir(path), "pgbouncer", "pgbouncer.ini")
	pooler, err = Start(cmd, filepath.Join(p.Dir, "pgbouncer.log"), func() error {
		connection, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err != nil {
			return err
		}
		return connection.Close()
	})
	return pooler, port, err
}

// WriteSecret puts a file in Dir that only the server's user can read.
func (p *Postgres) WriteSecret(name string, content []byte) error {
	path := filepath.Join(p.Dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil || p.owner == nil {
		return err
	}
	return os.Chown(path, int(p.owner.Uid), int(p.owner.Gid))
}
