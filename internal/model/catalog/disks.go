package catalog

import (
	"slices"

	"github.com/keyshift/keyshift/internal/model/value"
)

// These rules are for disks that are declared on their host, and have no resource of their own.

// GoesWithHost reports whether a disk is deleted when its host is destroyed.
func GoesWithHost(host, disk *value.Value) bool {
	switch {
	case disk.Get("delete_on_termination") == value.False: // AWS and OpenStack
		return false
	case host.Get("delete_data_disks_on_termination") == value.False: // Azure
		return false
	default:
		return !isKeptByVSphere(disk)
	}
}

// GoesWithBlock reports whether a disk is deleted when its block is taken out of a host that stays.
// Only vSphere does that. The others detach the disk, or replace the host.
func GoesWithBlock(disk *value.Value) bool {
	return disk.Get("keep_on_remove") == value.False && !isKeptByVSphere(disk)
}

func isKeptByVSphere(disk *value.Value) bool {
	return disk.Get("keep_on_remove") == value.True || disk.Get("attach") == value.True
}

// IsRemovedDisk reports whether a block is the stand-in that vSphere's provider plans for a disk that it removes.
func IsRemovedDisk(disk *value.Value) bool {
	return slices.Contains([]string{"<deleted>", "<remove, keep disk>"}, disk.Get("label").Text())
}
