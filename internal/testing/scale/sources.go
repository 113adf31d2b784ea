package scale

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// CopiesSources returns the sources of a plan from Copies, given those of volumes-wraparound/change.
func CopiesSources(recorded map[string]string, copies int, named bool) map[string]string {
	const call = "module %q {\n  source = \"./cell\"\n  storage_nodes = 6\n%s}\n"
	files := map[string]string{"main.tf": fmt.Sprintf(call, "cell", fmt.Sprintf("  count = %d\n", copies))}
	if named {
		var calls strings.Builder
		for k := range copies {
			fmt.Fprintf(&calls, call, "cell_"+strconv.Itoa(k), "")
		}
		files["main.tf"] = calls.String()
	}
	for name, text := range recorded {
		files["cell/"+name] = text
	}
	return files
}

// Picking is a first deployment of n attachments that pick from n hosts and n volumes with element(). plan is volumes-wraparound/change.
func Picking(out io.Writer, plan []byte, n int) error {
	s, err := read(plan)
	if err != nil {
		return err
	}
	each := func(entries []object) part {
		host, volume := model(entries, "aws_instance.storage[5]"), model(entries, "aws_ebs_volume.data[29]")
		attachment := model(entries, "aws_volume_attachment.data[29]")
		return func(i int) string {
			key := strconv.Itoa(i)
			return host(i, key) + "," + volume(i, key) + "," + attachment(i, key)
		}
	}
	const blocks = `{"resources":[{"address":"aws_instance.storage"},{"address":"aws_ebs_volume.data"},` +
		`{"address":"aws_volume_attachment.data"}]}`
	return s.write(out, n, "resources", each(s.planned), each(s.changes), func(int) string { return "" }, blocks)
}

// PickingSources returns the sources of a plan from Picking.
func PickingSources(n int) map[string]string {
	return map[string]string{"main.tf": fmt.Sprintf(`
resource "aws_instance" "storage" {
  count = %[1]d
}

resource "aws_ebs_volume" "data" {
  count = %[1]d
}

resource "aws_volume_attachment" "data" {
  count       = %[1]d
  device_name = "/dev/sdk"
  instance_id = element(aws_instance.storage[*].id, count.index)
  volume_id   = element(aws_ebs_volume.data[*].id, count.index)
}
`, n)}
}
