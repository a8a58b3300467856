//go:build integration

package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"math/big"
	"syscall"
	"time"
)

func (s postgresShell) checkSettings(settings, query, want string, complaints ...string) {
	s.t.Helper()
	s.check(fmt.Sprintf("sql -d '%s?%s' '%s'", s.server.URL(), settings, query), want, complaints...)
}

func postgresSettings(s postgresShell) {
	s.checkSettings("keepalives=1&keepalives_idle=9&keepalives_interval=9&keepalives_count=2&gssencmode=disable&"+
		"load_balance_hosts=random&fallback_application_name=spare", "show application_name", "spare")
	s.checkSettings("gssencmode=require", "select 1", "", "gssencmode=require is not supported")
	s.checkSettings("requirepeer=x&host="+s.server.Dir, "select 1", "", "requirepeer is not supported")
	s.checkSettings("keepalives_idle=soon", "select 1", "", "keepalives_idle must be")
	s.Env = append(s.Env, "PGDATESTYLE=SQL, DMY", "PGHOSTADDR=127.0.0.1", "PGHOST="+s.server.Dir)
	s.check("sql 'select 1'", "", "hostaddr")
	s.Env = append(s.Env, "PGHOST=")
	s.check("sql 'select %s::date, host(inet_server_addr())' 01/02/2024 | (d, at: (d.month, at))", "(2, '127.0.0.1')")
}

func postgresTLS(s postgresShell) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	need(s.t, err)
	encode := func(kind string, der []byte, err error) []byte {
		need(s.t, err)
		return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
	}
	before, after := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	root := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "root"}, NotBefore: before, NotAfter: after,
		IsCA: true, BasicConstraintsValid: true, SubjectKeyId: []byte{1},
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
	}
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "server"}, NotBefore: before, NotAfter: after,
		DNSNames: []string{"localhost"},
	}
	der, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	s.WriteFile("root.crt", string(encode("CERTIFICATE", der, err)))
	der, err = x509.CreateCertificate(rand.Reader, leaf, root, key.Public(), key)
	need(s.t, s.server.WriteSecret("data/server.crt", encode("CERTIFICATE", der, err)))
	der, err = x509.MarshalPKCS8PrivateKey(key)
	need(s.t, s.server.WriteSecret("data/server.key", encode("PRIVATE KEY", der, err)))
	for name, serial := range map[string]int64{"revoked.crl": 2, "other.crl": 3} {
		der, err = x509.CreateRevocationList(rand.Reader, &x509.RevocationList{
			Number: big.NewInt(1), ThisUpdate: before, NextUpdate: after,
			RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: big.NewInt(serial),
				RevocationTime: before}},
		}, root, key)
		s.WriteFile(name, string(encode("X509 CRL", der, err)))
	}
	s.psql("alter system set ssl = on")
	s.psql("select pg_reload_conf()")
	s.await("show ssl", "on")

	const version = "select version from pg_stat_ssl where pid = pg_backend_pid()"
	s.Env = append(s.Env, "PGSSLROOTCERT=root.crt", "PGSSLCRL=revoked.crl")
	for _, mode := range []string{"require", "verify-ca", "verify-full"} {
		settings := "host=localhost&hostaddr=127.0.0.1&sslmode=" + mode
		s.checkSettings(settings, version, "", "is revoked")
		s.checkSettings(settings+"&sslcrl=missing.crl", version, "", "missing.crl")
		s.checkSettings(settings+"&sslcrl=other.crl&ssl_min_protocol_version=TLSv1.3", version, "TLSv1.3")
		s.checkSettings(settings+"&sslcrl=other.crl&ssl_max_protocol_version=TLSv1.2", version, "TLSv1.2")
	}
}

func postgresPooler(s postgresShell) {
	pooler, port, err := s.server.StartPgBouncer()
	need(s.t, err)
	defer pooler.Stop(syscall.SIGTERM)
	s.Env = append(s.Env, "PGOPTIONS=", fmt.Sprint("PGPORT=", port))
	s.check(`sql 'create table test_pooler.t (n int)'
gen 1000 | sql -c 200 'insert into test_pooler.t values (%s + 0)'
gen 10 | sql -a 'insert into test_pooler.t values (%s)'
sql 'select count(*) from test_pooler.t'`, "1010")
}
