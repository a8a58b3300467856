package value

// KeySite is one place that looks for the same str in one dict after another. Those are mostly records
// of one layout, so it tries first where it last found it. One goroutine uses it at a time.
type KeySite struct {
	key            string
	hash, position int
}

// NewKeySite makes one for a key.
func NewKeySite(key string) *KeySite { return &KeySite{key: key, hash: HashString(key)} }

// Find is d.FindString for the key.
func (s *KeySite) Find(d *Dict) *any {
	if s.position < len(d.entries) && s.isAt(d, s.position) {
		return &d.entries[s.position].value
	}
	for i, tried := d.candidate(s.hash, 0); i >= 0; i, tried = d.candidate(s.hash, tried) {
		if s.isAt(d, i) {
			s.position = i
			return &d.entries[i].value
		}
	}
	return nil
}

func (s *KeySite) isAt(d *Dict, position int) bool {
	held, isText := d.entries[position].key.(string)
	return isText && held == s.key
}
