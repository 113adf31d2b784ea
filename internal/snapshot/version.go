package snapshot

import "fmt"

// VersionAtLeast reports whether a version such as "1.8.5" is major.minor or later.
// A version that cannot be read is not.
func VersionAtLeast(version string, major, minor int) bool {
	var a, b int
	if _, err := fmt.Sscanf(version, "%d.%d", &a, &b); err != nil {
		return false
	}
	return a > major || a == major && b >= minor
}
