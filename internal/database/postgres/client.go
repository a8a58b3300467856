package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// clientKeys are libpq's own settings that pgx would take for the server's. The
// last line has those that bear on neither security nor meaning, and are ignored.
var clientKeys = []string{
	"hostaddr", "load_balance_hosts", "fallback_application_name", "requirepeer", "requiressl", "gssencmode",
	"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
	"sslcrl", "ssl_min_protocol_version", "ssl_max_protocol_version",
	"sslcompression", "tcp_user_timeout", "gsslib", "gssdelegation",
}

// refusedKeys are libpq's settings that can be neither honoured nor ignored.
var refusedKeys = []string{
	"sslcrldir", "sslkeylogfile", "scram_client_key", "scram_server_key",
	"oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope",
}

// applyClientSettings honours or refuses each of libpq's settings that pgx does not know.
func applyClientSettings(config *pgconn.Config, settings map[string]string) error {
	for _, key := range clientKeys {
		delete(config.RuntimeParams, key)
	}
	for _, key := range refusedKeys {
		if settings[key] != "" {
			return fmt.Errorf("%s is not supported", key)
		}
	}
	if mode := settings["gssencmode"]; mode != "" && mode != "disable" && mode != "prefer" {
		return fmt.Errorf("gssencmode=%s is not supported", mode)
	}
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	attempts := append([]*pgconn.FallbackConfig{first}, config.Fallbacks...)
	for _, attempt := range attempts {
		if settings["requirepeer"] != "" && strings.HasPrefix(attempt.Host, "/") { // It means nothing for TCP.
			return errors.New("requirepeer is not supported")
		}
		if err := restrictTLS(attempt.TLSConfig, settings); err != nil {
			return err
		}
	}
	switch settings["load_balance_hosts"] {
	case "", "disable":
	case "random":
		shuffleHosts(config, attempts)
	default:
		return errors.New("load_balance_hosts must be disable or random")
	}
	return cmp.Or(useAddresses(config, settings), keepAlive(config, settings))
}

// shuffleHosts keeps the order of each host's own attempts, with and without TLS.
func shuffleHosts(config *pgconn.Config, attempts []*pgconn.FallbackConfig) {
	ranks := map[string]int{}
	name := func(a *pgconn.FallbackConfig) string { return fmt.Sprint(a.Host, ":", a.Port) }
	for _, attempt := range attempts {
		ranks[name(attempt)] = rand.Int()
	}
	slices.SortStableFunc(attempts, func(a, b *pgconn.FallbackConfig) int {
		return cmp.Compare(ranks[name(a)], ranks[name(b)])
	})
	config.Host = attempts[0].Host
	config.Port = attempts[0].Port
	config.TLSConfig = attempts[0].TLSConfig
	config.Fallbacks = attempts[1:]
}

// useAddresses connects to hostaddr, which leaves host to name the certificate and the password.
func useAddresses(config *pgconn.Config, settings map[string]string) error {
	if settings["hostaddr"] == "" {
		return nil
	}
	hosts, addresses := strings.Split(settings["host"], ","), strings.Split(settings["hostaddr"], ",")
	if len(hosts) != len(addresses) {
		return errors.New("hostaddr must have one address for each host")
	}
	known := map[string]string{}
	for i, host := range hosts {
		if _, err := netip.ParseAddr(addresses[i]); err != nil && addresses[i] != "" {
			return fmt.Errorf("hostaddr %q is not a numeric address", addresses[i])
		}
		if addresses[i] != "" && (host == "" || host[0] == '/') {
			return errors.New("with hostaddr, each host must be a name, not empty or a folder")
		}
		if other, repeated := known[host]; repeated && other != addresses[i] {
			return fmt.Errorf("hostaddr gives two addresses for %s", host)
		}
		known[host] = addresses[i]
	}
	lookUp := config.LookupFunc
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		return lookUp(ctx, cmp.Or(known[host], host))
	}
	return nil
}

func keepAlive(config *pgconn.Config, settings map[string]string) error {
	numbers := map[string]int{}
	for _, key := range []string{"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"} {
		n, err := strconv.Atoi(cmp.Or(settings[key], "0"))
		if err != nil {
			return fmt.Errorf("%s must be an integer", key)
		}
		numbers[key] = n
	}
	dialer := net.Dialer{Timeout: config.ConnectTimeout, KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   settings["keepalives"] == "" || numbers["keepalives"] != 0,
		Idle:     time.Duration(numbers["keepalives_idle"]) * time.Second,
		Interval: time.Duration(numbers["keepalives_interval"]) * time.Second,
		Count:    numbers["keepalives_count"],
	}}
	config.DialFunc = dialer.DialContext
	return nil
}
