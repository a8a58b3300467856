package builtins

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding"
	"encoding/hex"
	"hash"
	"slices"
	"strings"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"

	"marceau/internal/value"
)

func init() {
	register("hashlib", newHashlib)
	digestType.Define(defineDigest)
}

type hashAlgorithm struct {
	name  string
	start func() hash.Hash
}

func hashAlgorithms() []hashAlgorithm {
	return []hashAlgorithm{
		{"md5", md5.New}, {"sha1", sha1.New},
		{"sha224", sha256.New224}, {"sha256", sha256.New}, {"sha384", sha512.New384}, {"sha512", sha512.New},
		{"sha3_224", func() hash.Hash { return sha3.New224() }},
		{"sha3_256", func() hash.Hash { return sha3.New256() }},
		{"sha3_384", func() hash.Hash { return sha3.New384() }},
		{"sha3_512", func() hash.Hash { return sha3.New512() }},
		blake2("blake2b", blake2b.Size, ""), blake2("blake2s", blake2s.Size, ""),
	}
}

func blake2(name string, size int, key string) hashAlgorithm {
	return hashAlgorithm{name, func() hash.Hash {
		var state hash.Hash
		var err error
		switch {
		case name == "blake2b":
			state, err = blake2b.New(size, []byte(key))
		case size == blake2s.Size:
			state, err = blake2s.New256([]byte(key))
		default:
			panic(value.NotImplementedError.New("blake2s supports only a digest_size of 32").WithHint("use blake2b"))
		}
		if err != nil {
			panic(value.ValueError.New("%v", err))
		}
		return state
	}}
}

func newHashlib() *value.Module {
	algorithms := hashAlgorithms()
	m := value.NewModule("hashlib",
		value.Pure("new(name, data=b'', *, usedforsecurity=True)", "A hash by the name of its algorithm.",
			func(t *value.Thread, args []any) any {
				name := strings.NewReplacer("sha3-", "sha3_", "-", "").Replace(strings.ToLower(value.ToStr(args[0],
					"name")))
				i := slices.IndexFunc(algorithms, func(a hashAlgorithm) bool { return a.name == name })
				if i < 0 {
					panic(value.ValueError.New("unsupported hash type %s", args[0]))
				}
				return algorithms[i].digestOf(t, args[1])
			}),
	)
	names := value.SetOf()
	for _, algorithm := range algorithms {
		names.Add(algorithm.name)
		m.Functions(algorithm.function())
	}
	m.Set("algorithms_available", names)
	m.Set("algorithms_guaranteed", names.Copy())
	return m
}

func (a hashAlgorithm) function() *value.Builtin {
	help := "A " + a.name + " hash of bytes; hexdigest() gives it as text."
	if !strings.HasPrefix(a.name, "blake2") {
		return value.Pure(a.name+"(string=b'', *, usedforsecurity=True)", help, func(t *value.Thread, args []any) any {
			return a.digestOf(t, args[0])
		})
	}
	header := a.name + "(data=b'', /, *, digest_size=" + value.Str(a.start().Size()) +
		", key=b'', usedforsecurity=True)"
	return value.Pure(header, help, func(t *value.Thread, args []any) any {
		return blake2(a.name, value.ToInt(args[1]), value.ToBytes(args[2])).digestOf(t, args[0])
	})
}

// digest is a hash under way.
type digest struct {
	algorithm hashAlgorithm
	state     hash.Hash
}

var digestType = value.NewType("hashlib.HASH", nil)

// Type implements value.Object.
func (*digest) Type() *value.Type { return digestType }

func (a hashAlgorithm) digestOf(t *value.Thread, data any) *digest {
	d := &digest{a, a.start()}
	for rest := value.ToBytes(data); rest != ""; t.Poll() {
		const chunkSize = 1 << 20
		size := min(len(rest), chunkSize)
		d.state.Write([]byte(rest[:size]))
		rest = rest[size:]
	}
	return d
}

func (d *digest) clone() *digest {
	twin := &digest{d.algorithm, d.algorithm.start()}
	saved, err := d.state.(encoding.BinaryMarshaler).MarshalBinary()
	if err == nil {
		err = twin.state.(encoding.BinaryUnmarshaler).UnmarshalBinary(saved)
	}
	if err != nil {
		panic(value.NotImplementedError.New("a %s hash with a key cannot be copied", d.algorithm.name))
	}
	return twin
}

// Duplicate implements value.Duplicable.
func (d *digest) Duplicate(*value.Copier) any { return d.clone() }

func defineDigest(m *value.Members) {
	m.Property("name", func(_ *value.Thread, self any) any { return self.(*digest).algorithm.name })
	m.Property("digest_size", func(_ *value.Thread, self any) any { return self.(*digest).state.Size() })
	m.Property("block_size", func(_ *value.Thread, self any) any { return self.(*digest).state.BlockSize() })
	m.Methods(
		value.Mutating("update(self, data, /)", "Add more bytes to what is hashed.",
			func(_ *value.Thread, args []any) any {
				args[0].(*digest).state.Write([]byte(value.ToBytes(args[1])))
				return nil
			}),
		value.Pure("digest(self)", "The hash as bytes.", func(_ *value.Thread, args []any) any {
			return value.Bytes(args[0].(*digest).state.Sum(nil))
		}),
		value.Pure("hexdigest(self)", "The hash in hexadecimal.", func(_ *value.Thread, args []any) any {
			return hex.EncodeToString(args[0].(*digest).state.Sum(nil))
		}),
		value.Pure("copy(self)", "A separate hash of the same bytes.", func(_ *value.Thread, args []any) any {
			return args[0].(*digest).clone()
		}),
	)
}
