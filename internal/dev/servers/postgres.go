package servers

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// Postgres is a PostgreSQL server with one superuser and one empty database.
// It listens on 127.0.0.1 and on a socket in Dir, and always asks for the password.
type Postgres struct {
	Dir                      string
	Port                     int
	User, Password, Database string
	// Psql is the path of the client that came with the server.
	Psql string

	owner   *syscall.Credential
	process *Process
}

// StartPostgres makes a new server in a temporary folder. The caller must Stop it.
func StartPostgres() (*Postgres, error) {
	initdb, err := Find("initdb", "/usr/lib/postgresql/*/bin")
	if err != nil {
		return nil, err
	}
	return startPostgres(initdb)
}

// StartPostgres14 is StartPostgres for the old version that .ci/install-packages adds.
func StartPostgres14() (*Postgres, error) {
	const initdb = "/opt/postgresql-14/bin/initdb"
	if _, err := os.Stat(initdb); err != nil {
		return nil, fmt.Errorf("%s: %w", initdb, ErrMissing)
	}
	return startPostgres(initdb)
}

func startPostgres(initdb string) (*Postgres, error) {
	initdb, err := filepath.EvalSymlinks(initdb)
	if err != nil {
		return nil, err
	}
	bin := filepath.Dir(initdb)
	p := &Postgres{User: "tester", Password: rand.Text(), Database: "postgres", Psql: filepath.Join(bin, "psql")}
	p.Dir, err = os.MkdirTemp("", "marceau-pg-")
	if err != nil {
		return nil, err
	}
	err = p.create(bin)
	if err == nil {
		err = p.start(bin)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.Dir))
	}
	return p, nil
}

// Env is the PG* variables, as NAME=value, that lead a client to the server.
func (p *Postgres) Env() []string {
	return []string{
		"PGHOST=127.0.0.1", "PGPORT=" + strconv.Itoa(p.Port),
		"PGUSER=" + p.User, "PGPASSWORD=" + p.Password, "PGDATABASE=" + p.Database,
	}
}

// URL leads a client to the server.
func (p *Postgres) URL() string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s", p.User, p.Password, p.Port, p.Database)
}

// Stop ends the server and removes its data.
func (p *Postgres) Stop() error {
	p.process.Stop(syscall.SIGQUIT) // An immediate shutdown, with no checkpoint.
	return os.RemoveAll(p.Dir)
}

func (p *Postgres) create(bin string) error {
	if err := p.leaveRoot(); err != nil {
		return err
	}
	// Only the folder's owner can reach the file.
	if err := os.WriteFile(filepath.Join(p.Dir, "password"), []byte(p.Password), 0o644); err != nil {
		return err
	}
	initdb := p.command(bin, "initdb", "--pgdata=data", "--username="+p.User, "--pwfile=password",
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync")
	if printed, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, printed)
	}
	return nil
}

// leaveRoot hands the server to the user nobody, since it refuses to run as root.
func (p *Postgres) leaveRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(p.Dir, uid, gid)
}

func (p *Postgres) start(bin string) (err error) {
	p.Port, err = FreePort()
	if err != nil {
		return err
	}
	port := strconv.Itoa(p.Port)
	server := p.command(bin, "postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", p.Dir)
	p.process, err = Start(server, filepath.Join(p.Dir, "log"), func() error {
		return p.command(bin, "pg_isready", "-h", p.Dir, "-p", port, "-U", p.User, "-d", p.Database).Run()
	})
	return err
}

func (p *Postgres) command(bin, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(bin, name), args...)
	cmd.Dir, cmd.Env = p.Dir, []string{"PATH=" + os.Getenv("PATH"), "TZ=UTC"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}
