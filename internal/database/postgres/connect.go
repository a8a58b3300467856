// Package postgres runs statements on a PostgreSQL server. Values travel as
// text, which holds every one of them exactly.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/jackc/pgservicefile"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// cancelTimeout is how long a server gets to act on a cancel request, before
// the connection is dropped.
const cancelTimeout = 2 * time.Second

// formats fixes the forms of text that this package reads.
const formats = "SET client_encoding = UTF8; SET DateStyle = ISO; SET IntervalStyle = postgres; " +
	"SET extra_float_digits = 3; SET bytea_output = hex; SET standard_conforming_strings = on"

// localFormats repeats those that a pooler does not carry from one transaction to the next.
const localFormats = "SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3; " +
	"SET LOCAL bytea_output = hex"

// variables lists what libpq reads from the environment. Each setting is passed
// to pgx outright, so that the session's environment counts and not the process's.
var variables = []struct{ name, key, byDefault string }{
	{"PGHOST", "host", ""}, {"PGPORT", "port", ""}, {"PGDATABASE", "dbname", ""}, {"PGUSER", "user", ""},
	{"PGPASSWORD", "password", ""}, {"PGPASSFILE", "passfile", ""},
	{"PGSERVICE", "service", ""}, {"PGSERVICEFILE", "servicefile", ""},
	{"PGAPPNAME", "application_name", ""}, {"PGOPTIONS", "options", ""}, {"PGTZ", "timezone", ""},
	{"PGCONNECT_TIMEOUT", "connect_timeout", "0"}, {"PGTARGETSESSIONATTRS", "target_session_attrs", "any"},
	{"PGSSLMODE", "sslmode", ""}, {"PGSSLNEGOTIATION", "sslnegotiation", ""}, {"PGSSLSNI", "sslsni", ""},
	{"PGSSLCERT", "sslcert", ""}, {"PGSSLKEY", "sslkey", ""}, {"PGSSLPASSWORD", "sslpassword", ""},
	{"PGSSLROOTCERT", "sslrootcert", ""}, {"PGSSLCERTMODE", "sslcertmode", "allow"},
	{"PGCHANNELBINDING", "channel_binding", ""}, {"PGREQUIREAUTH", "require_auth", ""},
	{"PGMINPROTOCOLVERSION", "min_protocol_version", ""}, {"PGMAXPROTOCOLVERSION", "max_protocol_version", ""},
	{"PGDATESTYLE", "datestyle", ""}, {"PGGEQO", "geqo", ""},
	{"PGHOSTADDR", "hostaddr", ""}, {"PGLOADBALANCEHOSTS", "load_balance_hosts", ""},
	{"PGSSLCRL", "sslcrl", ""}, {"PGSSLCRLDIR", "sslcrldir", ""}, {"PGREQUIRESSL", "requiressl", ""},
	{"PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version", ""},
	{"PGSSLMAXPROTOCOLVERSION", "ssl_max_protocol_version", ""},
	{"PGGSSENCMODE", "gssencmode", ""}, {"PGREQUIREPEER", "requirepeer", ""},
}

// homeFiles gives the usual place of each setting that names a file.
var homeFiles = []struct{ key, name string }{
	{"passfile", ".pgpass"}, {"sslrootcert", ".postgresql/root.crt"},
	{"sslcert", ".postgresql/postgresql.crt"}, {"sslkey", ".postgresql/postgresql.key"},
	{"sslcrl", ".postgresql/root.crl"},
}

// resolve completes a profile's settings, from its service and then the environment.
func resolve(t *value.Thread, given map[string]string) (map[string]string, error) {
	environ, settings := t.Host.Environ(), map[string]string{}
	for _, v := range variables {
		settings[v.key] = cmp.Or(environ.Get(v.name), v.byDefault)
	}
	home := environ.Get("HOME") + "/"
	if name := cmp.Or(given["service"], settings["service"]); name != "" {
		path := t.Path(cmp.Or(given["servicefile"], settings["servicefile"], home+".pg_service.conf"))
		service, err := readService(path, name)
		if err != nil {
			return nil, err
		}
		maps.Copy(settings, service)
	}
	maps.Copy(settings, given)
	delete(settings, "service")
	delete(settings, "servicefile")
	for _, file := range homeFiles {
		if named := settings[file.key]; named != "" && named != "system" {
			settings[file.key] = t.Path(named)
		} else if _, err := os.Stat(home + file.name); named == "" && err == nil {
			settings[file.key] = home + file.name
		}
	}
	if settings["user"] == "" {
		if me, err := user.Current(); err == nil {
			settings["user"] = me.Username
		}
	}
	settings["dbname"] = cmp.Or(settings["dbname"], settings["user"])
	settings["host"] = cmp.Or(settings["host"], settings["hostaddr"])
	settings["application_name"] = cmp.Or(settings["application_name"], settings["fallback_application_name"],
		"marceau")
	if settings["requiressl"] == "1" {
		settings["sslmode"] = cmp.Or(settings["sslmode"], "require")
	}
	return settings, nil
}

func readService(path, name string) (map[string]string, error) {
	if file, err := pgservicefile.ReadServicefile(path); err == nil {
		if service, err := file.GetService(name); err == nil {
			return service.Settings, nil
		}
	}
	return nil, fmt.Errorf("cannot read the service %s from %s", value.Repr(name), path)
}

func configure(settings map[string]string) (*pgconn.Config, error) {
	var text strings.Builder
	quoting := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	for key, setting := range settings {
		fmt.Fprintf(&text, "%s='%s' ", key, quoting.Replace(setting))
	}
	config, err := pgconn.ParseConfig(text.String())
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = "" // It holds the password.
		return nil, errors.New(strings.Replace(failure.Error(), "cannot parse ``",
			"the connection's settings are wrong", 1))
	} else if err != nil {
		return nil, err
	}
	maps.DeleteFunc(config.RuntimeParams, func(_, setting string) bool { return setting == "" })
	if err := applyClientSettings(config, settings); err != nil {
		return nil, fmt.Errorf("the connection's settings are wrong: %w", err)
	}
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelTimeout}
	}
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		return conn.Exec(ctx, formats).Close()
	}
	return config, nil
}

func connect(t *value.Thread, given map[string]string, warn func(string)) (*pgconn.PgConn, error) {
	settings, err := resolve(t, given)
	if err != nil {
		return nil, err
	}
	config, err := configure(settings)
	if err != nil {
		return nil, err
	}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) {
		if notice.SeverityUnlocalized == "WARNING" {
			warn(notice.Message)
		}
	}
	conn, err := pgconn.ConnectConfig(t.Context(), config)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the database %s as %s: %s", config.Database, config.User,
			lastAttempt(err))
	}
	return conn, nil
}

// lastAttempt picks one of the failures that pgx lists, for each address with and without TLS.
func lastAttempt(err error) string {
	text := cmp.Or(errors.Unwrap(err), err).Error()
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// The SQLSTATE codes that get special treatment.
const (
	insideTransaction = "25001"
	endsTransaction   = "2D000"
	unknownParameter  = "42P18"
)

// explain gives a server's error with its details.
func explain(err error) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	text := fmt.Sprintf("%s (SQLSTATE %s)", failure.Message, failure.Code)
	if failure.Detail != "" {
		text += "\n  " + failure.Detail
	}
	hint := failure.Hint
	if failure.Code == insideTransaction || failure.Code == endsTransaction {
		hint = "use --autocommit"
	}
	return &diag.Error{Cause: errors.New(text), Hint: hint}
}
