package build

import (
	"cmp"

	"flinkvet/jarscan"
	"flinkvet/pom"
	"flinkvet/pom/tree"
)

// omission is a version that Maven passed over, where this machine has its JAR.
type omission struct {
	chosen *tree.Node
	source jarscan.Source
}

func (b *Build) findOmissions() []omission {
	chosen := map[pom.Key]*tree.Node{}
	for _, node := range b.Artifacts() {
		chosen[node.Key()] = node
	}
	var omissions []omission
	seen := map[string]bool{}
	for node := range b.Graph.All() {
		asked, winner := node.Coordinates, chosen[node.Key()]
		asked.Version = cmp.Or(node.ManagedFrom, node.Version)
		if winner == nil || winner.Version == asked.Version || seen[asked.String()] || !b.Bundles(winner) {
			continue
		}
		seen[asked.String()] = true
		if source := b.Source(asked); source != nil {
			omissions = append(omissions, omission{winner, source})
		}
	}
	return omissions
}

// PassedOver returns the bundled artifact of which a version that was asked for, but not chosen, has an entry. It is nil if none has.
func (b *Build) PassedOver(name string) *tree.Node {
	if b == nil {
		return nil
	}
	key := jarscan.KeyOf(b.Unrelocated(name))
	for _, o := range b.omissions() {
		if _, ok := o.source.Find(key); ok {
			return o.chosen
		}
	}
	return nil
}
