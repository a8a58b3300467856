// Package integration tests the built shell against real servers, which each
// test starts on loopback. Its tests have the build tag integration, and
// `make test-integration` runs them.
package integration
