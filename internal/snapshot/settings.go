package snapshot

import (
	"slices"
	"strings"

	"flinkvet/internal/flink"
	"flinkvet/internal/flink/stock"
)

// switchKeys are read by the rules, and their values are words from a short list.
var switchKeys = []string{
	stock.FallbackKey, stock.TokensKey, "execution.runtime-mode", "table.exec.mini-batch.enabled", "table.exec.sink.upsert-materialize",
}

// keptSettings returns what the analysis reads of a configuration. A key that is not named here is never stored.
func keptSettings(config flink.Config) (kept []flink.Setting, standard bool) {
	settings, standard := config.Settings()
	for _, s := range settings {
		switch {
		case flink.NamesLocations(s.Key):
			s.Value = config.EditList(s.Value, flink.WithoutCredentials)
		case slices.ContainsFunc(stock.PathKeys, func(k stock.PathKey) bool { return k.Key == s.Key }):
			s.Value = schemeOnly(s.Value)
		case slices.Contains(stock.JavaOptionKeys, s.Key):
			s.Value = moduleOptions(s.Value)
		case flink.AnalysedKey(s.Key), slices.Contains(switchKeys, s.Key), slices.Contains(stock.HighAvailabilityKeys, s.Key),
			strings.HasPrefix(s.Key, "security.delegation.token.provider.") && strings.HasSuffix(s.Key, ".enabled"):
		default:
			continue
		}
		kept = append(kept, s)
	}
	return kept, standard
}

// schemeOnly cuts a path down to its file system.
func schemeOnly(path string) string {
	const schemeLetters = "abcdefghijklmnopqrstuvwxyz0123456789+-."
	if scheme, _, ok := strings.Cut(path, ":/"); ok && strings.Trim(strings.ToLower(scheme), schemeLetters) == "" {
		return scheme + "://"
	}
	if path == "" {
		return ""
	}
	return "file://"
}

// moduleOptions keeps the JVM options that open or export a package to the class path.
func moduleOptions(options string) string {
	const everyone = "=ALL-UNNAMED"
	var kept []string
	previous := ""
	for word := range strings.FieldsSeq(options) {
		if target, _, ok := strings.Cut(word, everyone); ok {
			for _, option := range []string{"--add-opens", "--add-exports"} {
				if strings.HasSuffix(previous, option) || strings.Contains(target, option) {
					kept = append(kept, option+"="+target[strings.LastIndexByte(target, '=')+1:]+everyone)
				}
			}
		}
		previous = word
	}
	return strings.Join(kept, " ")
}
