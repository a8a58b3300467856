package postgres

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"strings"
	"time"
)

// restrictTLS applies the limits on versions and the revocation lists, if TLS is in use.
func restrictTLS(config *tls.Config, settings map[string]string) error {
	if config == nil {
		return nil
	}
	versions := map[string]uint16{
		"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11,
		"tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
	}
	for key, limit := range map[string]*uint16{
		"ssl_min_protocol_version": &config.MinVersion, "ssl_max_protocol_version": &config.MaxVersion,
	} {
		version, known := versions[strings.ToLower(settings[key])]
		if !known {
			return fmt.Errorf("%s must be TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3", key)
		}
		*limit = version
	}
	// As in libpq, the lists count wherever the certificate is verified.
	if settings["sslcrl"] == "" || config.RootCAs == nil && !strings.HasPrefix(settings["sslmode"], "verify") {
		return nil
	}
	lists, err := readRevocations(settings["sslcrl"])
	if err != nil {
		return fmt.Errorf("sslcrl: %w", err)
	}
	config.VerifyConnection = func(state tls.ConnectionState) error {
		return checkChain(state.PeerCertificates, config.RootCAs, lists)
	}
	return nil
}

func readRevocations(path string) ([]*x509.RevocationList, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var lists []*x509.RevocationList
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "X509 CRL" {
			continue
		}
		list, err := x509.ParseRevocationList(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("%s: %w (a list must be of version 2)", path, err)
		}
		lists = append(lists, list)
	}
	if len(lists) == 0 {
		return nil, fmt.Errorf("%s has no revocation list in PEM form", path)
	}
	return lists, nil
}

func checkChain(sent []*x509.Certificate, roots *x509.CertPool, lists []*x509.RevocationList) error {
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	chains, err := sent[0].Verify(options)
	if err != nil {
		return err
	}
	chain := chains[0]
	for i, certificate := range chain {
		issuer := chain[min(i+1, len(chain)-1)] // The root is its own.
		if err := checkRevocation(certificate, issuer, lists); err != nil {
			return err
		}
	}
	return nil
}

// checkRevocation wants a current list from the issuer, as OpenSSL does.
func checkRevocation(certificate, issuer *x509.Certificate, lists []*x509.RevocationList) error {
	covered := false
	for _, list := range lists {
		if list.CheckSignatureFrom(issuer) != nil {
			continue
		}
		for _, entry := range list.RevokedCertificateEntries {
			if entry.SerialNumber.Cmp(certificate.SerialNumber) == 0 {
				return fmt.Errorf("the certificate of %s is revoked", certificate.Subject)
			}
		}
		covered = covered || list.NextUpdate.IsZero() || time.Now().Before(list.NextUpdate)
	}
	if !covered {
		return fmt.Errorf("sslcrl has no current list from %s", issuer.Subject)
	}
	return nil
}
