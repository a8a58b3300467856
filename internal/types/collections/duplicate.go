package collections

import "marceau/internal/value"

// Duplicate implements value.Duplicable.
func (d *Deque) Duplicate(c *value.Copier) any {
	twin := &Deque{Limit: d.Limit}
	c.Remember(d, twin)
	twin.Reset(c.CopyAll(d.Items()))
	return twin
}

// Duplicate implements value.Duplicable.
func (c *Counter) Duplicate(copier *value.Copier) any {
	return &Counter{copier.Copy(c.Dict).(*value.Dict)}
}

// Duplicate implements value.Duplicable.
func (d *OrderedDict) Duplicate(c *value.Copier) any {
	return &OrderedDict{c.Copy(d.Dict).(*value.Dict)}
}

// Duplicate implements value.Duplicable.
func (d *DefaultDict) Duplicate(c *value.Copier) any {
	return &DefaultDict{c.Copy(d.Dict).(*value.Dict), c.Copy(d.Factory)}
}

// Duplicate implements value.Duplicable.
func (c *ChainMap) Duplicate(copier *value.Copier) any { return &ChainMap{copier.CopyAll(c.Maps)} }
